"""One tour of every screen: with hostile names, and in a window that changes."""

import importlib
import inspect
import pkgutil
import re
import shutil

from anthill import Concede
from net.club import ClubLauncher, ClubTable, RefereeClient
from net.club.messages import Say
from net.club.opening import running_club
from net.club.server import RefereeServer
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from net.session.runtime import LanConfig
from tests.support.saved_games import played
from tests.support.screen import screen
from tui.flows.club import hall
from tui.screen import screens
from tui.screen.screens.page import Page

SMALL = (80, 24)
LARGE = (130, 42)


def screen_class_names():
    """Return the name of every kind of screen and dialog that a player can meet."""
    names = set()
    for found in pkgutil.iter_modules(screens.__path__, f"{screens.__name__}."):
        for name, value in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
            if issubclass(value, Page) and name.endswith(("Screen", "Dialog")):
                names.add(name)
    return names - {"Dialog"}


async def tour(name, rival, look, size):
    """Visit the screens of saved games, a live game and a club, and call `look` at each."""

    async def visit(seen, *steps):
        for *keys, pattern in steps:
            await seen.press(*keys)
            await seen.see(pattern)
            await look(seen)

    async with screen("games", size=size) as seen:
        await visit(seen, [r"(won|lost) \d+-"], ["tab", "'s games"], ["enter", "Export"])
        await seen.pick("Review")
        await seen.see("Chance of winning")
        await seen.until(lambda: not seen.app.screen.query_one("ProgressBar").display)
        await visit(seen, ["The game"], ["tab", "Turning point"], ["o", "Summary"])
        await visit(seen, ["escape", "r", "Which round"], ["escape", "t", "Try again"])
        await visit(seen, ["q", "e", "Played"])
    async with screen("replay", size=size) as seen:
        await visit(seen, ["Move 0"], ["n", "n", "n", "Move [1-9]"], ["L", "Esc close"])
    rules = "--rounds", 2, "--seed", 1, f"--first={name}"
    async with screen("play", f"--names={name},{rival}", *rules, size=size) as seen:
        await visit(seen, ["Pass the keyboard"], ["v", "Esc close"], ["escape", "q", "Leave the"])
        await seen.press("escape")
        seen.table.play(Concede())
        await visit(seen, ["Final score"])
    shutil.rmtree(seen.table.status.record_path.parent)  # so that the next tour finds the same

    with running_club(Home().data / "club") as club:
        me = club.named(name) or club.sign_up(name, "")
        other = club.named(rival) or club.sign_up(rival, "")
        launcher = ClubLauncher.for_member(club, me, AutoplayConfig())
        in_the_hall = screen(flow=lambda frontend: hall.run_hall(frontend, launcher), size=size)
        async with RefereeServer(club), RefereeClient(club, other) as host, in_the_hall as seen:
            if not host.chat:  # so that the next tour finds the same
                await host.ask(Say(rival))
            host.show("hosting", ClubTable("abcdef", (rival,), 4, "fair", 0, False, other.number))
            await visit(
                seen, ["(?s)" + ".*".join(map(re.escape, [f"{rival}: fair", f"{rival}: {rival}"]))]
            )
            await seen.pick("Ladder")
            await visit(seen, ["Head to head"], ["m", "By wins"])
            await seen.press("escape")
            await seen.see("Challenge")
            await seen.pick("Challenge")
            await visit(seen, ["Whom do you challenge"], ["space", re.escape(f"[x] {rival}")])


async def test_no_name_crashes_any_screen():
    name = "[/][@x=']$蟻\\"
    rival = "# [/b]é[b]{0}%s\\"
    visited = set()

    async def look(seen):
        await seen.settle()
        visited.add(type(seen.app.screen).__name__)
        if "Review for" in seen.text:
            assert f"Review for {name}" in seen.text

    await played(name=name)
    await tour(name, rival, look, LARGE)
    async with screen(name=name) as seen:
        await seen.see("My games")
        await look(seen)
        await seen.pick("Settings")
        await seen.see(re.escape(name))
        await look(seen)
    host = Launcher(name, Home(), AutoplayConfig(), LanConfig("127.0.0.1", 0))
    table = await host.host(TableConfig(first=name))
    try:
        async with screen("join") as seen:
            await seen.see(re.escape(f"{name}'s table"))
            await look(seen)
            await seen.pick(table.status.game_id)
            await seen.see("Lobby")
            table.say(rival)
            await seen.see(re.escape(f"{name}: {rival}"))
            await look(seen)
            table.start()
            await seen.see("Waiting")
            await look(seen)
    finally:
        await table.close()
    assert visited == screen_class_names()


async def test_every_screen_follows_the_window():
    """Each looks as it would if the window had always been that size."""
    small = []

    async def shown(seen):
        await seen.settle()
        await seen.pilot.pause()
        return text(seen)

    def text(seen):
        return re.sub(r"\b[Gg]ame \w{6}\b", "", seen.text)

    async def remember_small(seen):
        small.append(await shown(seen))

    async def shrink_and_grow(seen):
        for size, wanted in ((SMALL, small.pop(0)), (LARGE, await shown(seen))):
            await seen.resize(*size)
            await seen.until(lambda wanted=wanted: text(seen) == wanted)

    await played()
    await tour("sam", "kim", remember_small, SMALL)
    await tour("sam", "kim", shrink_and_grow, LARGE)
