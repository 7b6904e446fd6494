"""Bare `anthill`."""

from dataclasses import replace

from anthill.bots import LEVELS
from anthill.options import PRESETS, Options
from net.errors import AnthillError
from net.session import Launcher, TableConfig
from tui import settings
from tui.errors import CancelledByPlayerError, DesyncError
from tui.flows import joining
from tui.flows.frontend import Frontend
from tui.flows.sitting import stay
from tui.settings import login_name
from tui.text.lobby import likely_length

_TITLE = "Rival ant colonies, for 2 to 4 players."


async def menu(frontend: Frontend, launcher: Launcher) -> None:
    new = not launcher.home.games.exists()
    while True:
        unfinished = len({seat.game for seat in launcher.home.seats()})
        choices = {
            "play": "Play      against bots",
            "host": "Host      a table for friends on this network",
            "join": "Join      a friend's table",
            "resume": f"Resume    {unfinished} unfinished" if unfinished else "",
            "tutorial": "Tutorial  learn the game in five minutes",
            "settings": "Settings  name, theme, bell and pace",
            "quit": "Quit",
        }
        names = [name for name, label in choices.items() if label]
        likeliest = "tutorial" if new else "resume"
        names.sort(key=lambda name: name != likeliest)
        choice = names[await frontend.choose(_TITLE, [choices[name] for name in names])]
        if choice == "quit":
            return
        new = new and choice == "settings"
        try:
            await _do(frontend, launcher, choice)
        except CancelledByPlayerError:
            pass
        except DesyncError:
            raise
        except AnthillError as error:
            await frontend.choose(str(error), ["Back to the menu"])


async def _do(frontend: Frontend, launcher: Launcher, choice: str) -> None:
    if choice == "settings":
        await _settings(frontend, launcher)
    elif choice == "tutorial":
        from tui.flows.tutorial import teach

        await teach(frontend, launcher)
    elif choice == "play":
        await stay(frontend, launcher, await launcher.play(await _ask_for_table(frontend)))
    elif choice == "host":
        await stay(frontend, launcher, await launcher.host(TableConfig()))
    elif choice == "join":
        guest = replace(launcher)  # a password typed for one table must not lock the next
        await stay(frontend, guest, await joining.join(frontend, guest, None, False, None))
    else:
        await stay(frontend, launcher, await joining.resume(frontend, launcher, None, None))


async def _ask_for_table(frontend: Frontend) -> TableConfig:
    rivals = 1 + await frontend.choose("How many rivals?", ["One bot", "Two bots", "Three bots"])
    levels = ["normal", *(level for level in LEVELS if level not in ("random", "normal"))]
    level = levels[await frontend.choose("How strong?", [level.title() for level in levels])]
    presets = PRESETS[::-1]
    lengths = [
        f"{preset.title():<8} {likely_length(Options(), preset, rivals + 1)}" for preset in presets
    ]
    return TableConfig(
        presets[await frontend.choose("Which rules?", lengths)], bots=(level,) * rivals
    )


async def _settings(frontend: Frontend, launcher: Launcher) -> None:
    path, note, last = launcher.home.settings, "", 0
    while True:
        now = frontend.settings
        labels = {
            "name": f"Name   {now.name or login_name()}",
            "theme": f"Theme  {now.theme}",
            "bell": f"Bell   {'on' if now.bell else 'off'}, when it is your decision",
            "pace": f"Pace   {now.pace:g} seconds for each step of a bot",
            "": "Back",
        }
        last = await frontend.choose(note or f"Kept in {path}", list(labels.values()), last)
        key, note = list(labels)[last], ""
        if not key:
            return
        value: object = not now.bell
        if key == "theme":
            value = settings.THEMES[(settings.THEMES.index(now.theme) + 1) % len(settings.THEMES)]
        try:
            if key in ("name", "pace"):
                value = await frontend.text(f"New {key}:")
            frontend.settings = settings.change(path, now, key, value)
        except ValueError as error:
            note = f"Not changed: {error}."
        except CancelledByPlayerError:
            continue
        launcher.name = frontend.settings.name or login_name()
        launcher.autoplay.pace = frontend.settings.pace
