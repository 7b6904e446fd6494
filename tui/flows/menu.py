"""Bare `anthill`."""

from dataclasses import replace

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.errors import TableError
from net.protocol.record.header import Plan, Seat
from net.session.launcher import Player, Wishes
from tui import settings
from tui.cli.play import login_name
from tui.flows import joining as flow
from tui.flows.joining import CancelledByPlayerError, DesyncError, Front
from tui.text.status import likely_length

_TITLE = "Rival ant colonies, for 2 to 4 players."


async def menu(front: Front, player: Player) -> None:
    new = not player.home.games.exists()
    while True:
        unfinished = len({seat.folder.game for seat in player.home.seats()})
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
        names.sort(key=lambda name: name != ("tutorial" if new else "resume"))
        choice = names[await front.choose(_TITLE, [choices[name] for name in names])]
        if choice == "quit":
            return
        new = new and choice == "settings"
        try:
            await _do(front, player, choice)
        except CancelledByPlayerError:
            pass
        except DesyncError:
            raise
        except TableError as error:
            await front.choose(str(error), ["Back to the menu"])


async def _do(front: Front, player: Player, choice: str) -> None:
    if choice == "settings":
        await _settings(front, player)
    elif choice == "tutorial":
        from tui.flows.tutorial import teach

        await teach(front, player)
    elif choice == "play":
        await flow.stay(front, player, await player.play(await _wishes(front)))
    elif choice == "host":
        await flow.stay(front, player, await player.host(Wishes()))
    elif choice == "join":
        guest = replace(player)  # a password typed for one table must not lock the next
        await flow.stay(front, guest, await flow.join(front, guest, None, False, None))
    else:
        await flow.stay(front, player, await flow.resume(front, player, None, None))


async def _wishes(front: Front) -> Wishes:
    rivals = 1 + await front.choose("How many rivals?", ["One bot", "Two bots", "Three bots"])
    levels = sorted((level for level in LEVELS if level != "random"), key="normal".__ne__)
    level = levels[await front.choose("How strong?", [level.title() for level in levels])]
    plan = Plan("000000", (Seat("?"),) * (rivals + 1))
    presets = PRESETS[::-1]
    lengths = [f"{preset.title():<8} {likely_length(plan, preset)}" for preset in presets]
    return Wishes(presets[await front.choose("Which rules?", lengths)], bots=(level,) * rivals)


async def _settings(front: Front, player: Player) -> None:
    path, note, last = player.home.settings, "", 0
    while True:
        now = front.settings
        labels = {
            "name": f"Name   {now.name or login_name()}",
            "theme": f"Theme  {now.theme}",
            "bell": f"Bell   {'on' if now.bell else 'off'}, when it is your decision",
            "pace": f"Pace   {now.pace:g} seconds for each step of a bot",
            "": "Back",
        }
        last = await front.choose(note or f"Kept in {path}", list(labels.values()), last)
        key, note = list(labels)[last], ""
        if not key:
            return
        value: object = not now.bell
        if key == "theme":
            value = settings.THEMES[(settings.THEMES.index(now.theme) + 1) % len(settings.THEMES)]
        try:
            if key in ("name", "pace"):
                value = await front.text(f"New {key}:")
            front.settings = settings.change(path, now, key, value)
        except ValueError as error:
            note = f"Not changed: {error}."
        except CancelledByPlayerError:
            continue
        player.name = front.settings.name or login_name()
        player.habits.pace = front.settings.pace
