"""Bare `anthill`."""

from contextlib import suppress
from dataclasses import replace

from anthill.options import Options
from net.errors import AnthillError
from net.session import Launcher, Table, TableConfig
from tui.errors import CancelledByPlayerError, DesyncError
from tui.flows import joining, last_table, my_games
from tui.flows.frontend import Frontend
from tui.flows.lobby_form import SHORT_PRESET, LobbyForm
from tui.flows.settings_form import SettingsForm
from tui.flows.sitting import stay
from tui.flows.tutorial import teach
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
        try:
            await _do(frontend, launcher, choice)
        except CancelledByPlayerError:
            pass
        except DesyncError:
            raise
        except AnthillError as error:
            with suppress(CancelledByPlayerError):
                await frontend.choose(str(error), ["Back to the menu"])
        if frontend.guests:
            await frontend.guests.shut_if_idle()


async def _do(frontend: Frontend, launcher: Launcher, choice: str) -> None:
    if choice == "Settings":
        await frontend.edit(f"Kept in {launcher.home.settings}", SettingsForm(frontend, launcher))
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
