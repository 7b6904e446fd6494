"""Draw the manual's pictures, by running the real app without a terminal.

Each scene is an async context manager that brings the app to one screen, and yields it.
"""

import asyncio
import os
import tempfile
from contextlib import asynccontextmanager

from anthill import advise
from net.club import ClubLauncher, ClubTable, RefereeClient
from net.club.messages import AcceptChallenge, Say, SendChallenge
from net.club.opening import running_club
from net.club.server import RefereeServer
from net.session import AutoplayConfig, Home
from tests.support.commands import ROOT
from tests.support.playing import skip_to_round
from tests.support.screen import screen
from tui.console import repeats
from tui.flows.club.hall import run_hall
from tui.screen.screens import game as game_screen

FOLDER = ROOT / "docs/pictures"
LARGE = (120, 40)
MEDIUM = (100, 30)
DUEL = ("play", "--rules", "duel", "--bots", "hard", "--seed", 3, "--first", "sam")


@asynccontextmanager
async def menu():
    """The main menu, as a newcomer sees it."""
    async with screen() as seen:
        await seen.see("Tutorial")
        yield seen


@asynccontextmanager
async def game():
    """An attack in the middle of a four-player game."""
    line = ("play", "--rules", "quick", "--seed", 3, "--players", 4, "--first", "sam")
    async with screen(*line, size=LARGE) as seen:
        await seen.see("Round")
        skip_to_round(seen.table, 9)
        await seen.play_until("You kill")
        yield seen


@asynccontextmanager
async def hatch():
    """A proposed hatch, early in a duel."""
    async with screen(*DUEL, size=MEDIUM) as seen:
        await seen.see("Round")
        skip_to_round(seen.table, 3)
        await seen.play_until(r"Hatch \d+ ants")
        yield seen


@asynccontextmanager
async def lobby():
    """A host's lobby, before anyone has joined."""
    async with screen("host", "--rules", "blitz", size=MEDIUM) as seen:
        await seen.see("anthill join")
        yield seen


@asynccontextmanager
async def results():
    """The end screen of a duel, once the game has been analysed."""
    async with screen(*DUEL, size=MEDIUM) as seen:
        await seen.see("Round")
        position = seen.table.runtime.peer.record.game
        while position.asked is not None:
            seen.table.play(advise(position.view(position.asked)))
            seen.table.check()
        await seen.see("Chance of winning")
        await seen.until(lambda: "Looking back" not in seen.text)
        yield seen


@asynccontextmanager
async def review():
    """The review of that duel, at its first turning point."""
    async with results() as seen:
        await seen.press("v")
        await seen.see("Tab turning point")
        await seen.until(lambda: not seen.app.screen.query_one("ProgressBar").display)
        await seen.press("tab")
        await seen.see("Turning point")
        yield seen


@asynccontextmanager
async def hall():
    """A club's hall, with a game, a challenge, an open table and some chat."""
    with running_club(Home().data / "club") as club:
        launcher = ClubLauncher.for_member(club, club.sign_up("ann", ""), AutoplayConfig())
        host = club.sign_up("cy", "")
        async with (
            RefereeServer(club),
            RefereeClient(club, club.sign_up("bob", "")) as bob,
            RefereeClient(club, host) as cy,
        ):
            await bob.ask(SendChallenge(("cy",), "duel", 1))
            await cy.until(lambda: cy.challenges)
            await cy.ask(AcceptChallenge(cy.challenges[0].game))
            await bob.ask(SendChallenge(("ann",), "duel", 3))
            await bob.ask(Say("The January league starts today."))
            await cy.ask(Say("Anyone for a game over lunch?"))
            cy.show("hosting", ClubTable("k3x9pq", ("cy",), 4, "blitz", 0, False, host.number))
            async with screen(flow=lambda front: run_hall(front, launcher), size=MEDIUM) as seen:
                await seen.see("cy: blitz")
                await seen.see("over lunch")
                yield seen


SCENES = (menu, game, hatch, lobby, results, review, hall)


async def _draw(scene):
    async with scene() as seen:
        return await seen.svg()


def draw_all():
    """Write an SVG for each scene. Each starts from an empty data folder."""
    os.environ.update(TERM="xterm-256color", COLORTERM="truecolor", ANTHILL_BIND="127.0.0.1")
    # The scenes press keys faster than a person can, and those presses must all count.
    game_screen.GLANCE_SECONDS = 0
    repeats.TOO_SOON = 0
    repeats.FIRST_REPEAT = 0
    for scene in SCENES:
        with tempfile.TemporaryDirectory() as home:
            os.environ["ANTHILL_HOME"] = home
            svg = asyncio.run(_draw(scene))
        (FOLDER / f"{scene.__name__}.svg").write_text(svg, encoding="utf-8")
