"""The settings, as a form. Each change is saved at once."""

from net.errors import AnthillError, RefusedError
from net.session import Launcher
from tui import settings
from tui.flows.form import Field, switch
from tui.flows.frontend import Frontend


class SettingsForm:
    def __init__(self, frontend: Frontend, launcher: Launcher) -> None:
        self._frontend, self._launcher = frontend, launcher

    def fields(self) -> list[Field]:
        now = self._frontend.settings
        return [
            Field("name", "Name", now.name or settings.login_name()),
            Field("theme", "Theme", now.theme, settings.THEMES),
            switch("bell", "Bell", now.bell, "when it is your decision"),
            Field("pace", "Pace", f"{now.pace:g}", help="seconds for each step of a bot"),
            switch("quick_pass", "Quick pass", now.quick_pass, "rivals may guess what you lack"),
        ]

    async def set(self, key: str, text: str) -> None:
        frontend, launcher = self._frontend, self._launcher
        try:
            frontend.settings = settings.change(
                launcher.home.settings, frontend.settings, key, text
            )
        except ValueError as error:
            raise RefusedError(f"Not changed: {error}.") from None
        except AnthillError as error:
            raise RefusedError(str(error)) from None
        launcher.name = frontend.settings.name or settings.login_name()
        launcher.autoplay.pace = frontend.settings.pace
