"""The Settings page, for the screen and for plain mode."""

from net.errors import AnthillError, RefusedError
from net.session import Launcher
from tui import settings
from tui.flows.form import Field, parse_switch, switch_field
from tui.flows.frontend import Frontend

_QUICK_PASS_RISK = "rivals may guess what you lack"
_AUTO_ANSWER = "auto_answer"
_AUTO_ANSWER_HELP = "attacks and offers, when away"
# How much of an SSH key's fingerprint is shown: enough to tell keys apart, and still fit a row.
_FINGERPRINT_CHARACTERS = 27


class SettingsForm:
    """The player's settings, and at a club their standing orders and SSH keys.

    Each change is saved at once.
    """

    def __init__(self, frontend: Frontend, launcher: Launcher) -> None:
        self._frontend = frontend
        self._launcher = launcher
        self._club = frontend.permissions.club
        # A removed key keeps its row while the page is open, so that a slip can be undone.
        fingerprints = self._club.ssh_keys() if self._club else ()
        self._ssh_keys = {f"key{n}": fingerprint for n, fingerprint in enumerate(fingerprints, 1)}

    def fields(self) -> list[Field]:
        current = self._frontend.settings
        fields = [
            Field("theme", "Theme", current.theme, settings.THEMES),
            switch_field("bell", "Bell", current.bell, "when it is your decision"),
            Field("pace", "Pace", f"{current.pace:g}", help="seconds for each step of a bot"),
            switch_field("quick_pass", "Quick pass", current.quick_pass, _QUICK_PASS_RISK),
        ]
        if self._club is None:
            return [Field("name", "Name", current.name or settings.login_name()), *fields]
        is_on = self._club.club.has_standing_orders(self._club.member.number)
        fields.append(switch_field(_AUTO_ANSWER, "Auto-answer", is_on, _AUTO_ANSWER_HELP))
        enrolled = self._club.ssh_keys()
        for number, (key, fingerprint) in enumerate(self._ssh_keys.items(), 1):
            shown = fingerprint[:_FINGERPRINT_CHARACTERS]
            fields.append(switch_field(key, f"SSH key {number}", fingerprint in enrolled, shown))
        return fields

    async def set(self, key: str, text: str) -> None:
        if self._club and key == _AUTO_ANSWER:
            await self._club.set_standing_orders(parse_switch(key, text))
            return
        if self._club and key in self._ssh_keys:
            await self._club.set_ssh_key_enrolled(
                self._ssh_keys[key], enrolled=parse_switch(key, text)
            )
            return
        try:
            changed = settings.change(
                self._launcher.home.settings, self._frontend.settings, key, text
            )
        except ValueError as error:
            raise RefusedError(f"Not changed: {error}.") from None
        except AnthillError as error:
            raise RefusedError(self._frontend.hide_paths(str(error))) from None
        self._frontend.settings = changed
        if key == "name":
            self._launcher.name = changed.name or settings.login_name()
        self._launcher.autoplay.pace = changed.pace
