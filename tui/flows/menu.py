"""Bare `anthill`: the menu, and the settings that only it leads to."""

from dataclasses import replace

from anthill.options import Options
from net.errors import AnthillError, RefusedError
from net.session import Launcher, Table, TableConfig
from tui import settings
from tui.errors import CancelledByPlayerError
from tui.flows import joining, last_table, my_games
from tui.flows.form import Field, switch
from tui.flows.frontend import Frontend
from tui.flows.lobby_form import SHORT_PRESET, LobbyForm
from tui.flows.sitting import stay
from tui.flows.tutorial import teach
from tui.text.club import your_code
from tui.text.lobby import likely_length


async def menu(frontend: Frontend, launcher: Launcher) -> None:
    new = not launcher.home.games.exists()
    while True:
        unfinished = len({folder.game for folder in launcher.home.unfinished()})
        entries = {
            "Play": "against bots, or sharing this keyboard",
            "Host": "a table for friends on this network",
            "Join": "a friend's table",
            "Resume": f"{unfinished} unfinished",
            "My games": "review, replay, and your record",
            "Tutorial": "learn the game in five minutes",
            "Settings": "name, theme, bell and pace",
            "Quit": "",
        }
        if not unfinished:
            del entries["Resume"]
        if not (frontend.audience.sees_extras and launcher.home.games.exists()):
            del entries["My games"]
        likeliest = "Tutorial" if new else "Resume"
        ordered = sorted(entries.items(), key=lambda entry: entry[0] != likeliest)
        choice, _ = ordered[await frontend.main_menu(ordered)]
        if choice == "Quit":
            return
        new = new and choice == "Settings"
        async with frontend.excursion("Back to the menu"):
            await follow(frontend, launcher, choice)
        if frontend.guests:
            await frontend.guests.shut_if_idle()


async def follow(frontend: Frontend, launcher: Launcher, choice: str) -> None:
    if choice == "Settings":
        club = frontend.rights.club
        note = your_code(club.member) if club else f"Kept in {launcher.home.settings}"
        await frontend.edit(note, SettingsForm(frontend, launcher))
    elif choice == "My games":
        await my_games.my_games(frontend, launcher)
    elif choice == "Tutorial":
        await teach(frontend, launcher)
    elif choice == "Play" and not frontend.audience.sees_extras:
        await stay(frontend, launcher, await launcher.play(await _ask_for_table(frontend)))
    elif choice == "Host" and not frontend.audience.sees_extras:
        await stay(frontend, launcher, await launcher.host(TableConfig()))
    elif choice == "Play":
        table = await launcher.local_lobby(TableConfig(SHORT_PRESET, bots=("normal",)))
        await _stay_remembering(frontend, launcher, table, "play")
    elif choice == "Host":
        table = await launcher.host(TableConfig(SHORT_PRESET))
        await _stay_remembering(frontend, launcher, table, "host")
    elif choice == "Join":
        guest = replace(launcher)  # a password typed for one table must not lock the next
        await stay(frontend, guest, await joining.join(frontend, guest, None, False, None))
    else:
        await stay(frontend, launcher, await joining.resume(frontend, launcher, None, None))


async def _stay_remembering(
    frontend: Frontend, launcher: Launcher, table: Table, kind: str
) -> None:
    """The form opens as it was last left."""
    form = LobbyForm(table, frontend.guests)
    await last_table.recall(launcher.home, kind, form)
    remembered = last_table.choices_in(form, launcher.name)

    def note_choices() -> None:
        nonlocal remembered
        if (
            table.status.lobby
            and (choices := last_table.choices_in(form, launcher.name)) != remembered
        ):
            remembered = choices
            last_table.remember(launcher.home, kind, choices)

    table.listeners.append(note_choices)
    await stay(frontend, launcher, table)


async def _ask_for_table(frontend: Frontend) -> TableConfig:
    """Play, for a script: the three questions that release 1 asked. Backing out of one goes back
    to the one before."""
    levels, presets, answers = ("normal", "easy", "hard"), ("quick", "classic"), list[int]()
    while len(answers) < 3:
        seats = answers[0] + 2 if answers else 2
        questions = {
            "How many rivals?": ["One bot", "Two bots", "Three bots"],
            "How strong?": [level.title() for level in levels],
            "Which rules?": [
                f"{p.title():<8} {likely_length(Options(), p, seats)}" for p in presets
            ],
        }
        try:
            answers.append(await frontend.choose(*list(questions.items())[len(answers)]))
        except CancelledByPlayerError:
            if not answers:
                raise
            answers.pop()
    rivals, level, preset = answers
    return TableConfig(presets[preset], bots=(levels[level],) * (rivals + 1))


class SettingsForm:
    """Each change is saved at once."""

    def __init__(self, frontend: Frontend, launcher: Launcher) -> None:
        self._frontend, self._launcher = frontend, launcher

    def fields(self) -> list[Field]:
        now = self._frontend.settings
        name = Field("name", "Name", now.name or settings.login_name())
        return [
            *([] if self._frontend.rights.club else [name]),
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
        if key == "name":
            launcher.name = frontend.settings.name or settings.login_name()
        launcher.autoplay.pace = frontend.settings.pace
