"""Each screen, reached by keys and compared with tests/tui/snapshots.

After a change that is meant, run with ANTHILL_NEW_SNAPSHOTS=1 and read the diff.
"""

import asyncio
import os
import re
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from textual.events import Key

from net.lan.browser import Browser, Listing
from net.protocol.links.messages import TableInfo
from net.protocol.wire.address import Address
from net.session.bot_runner import AutoplayConfig
from net.session.launcher import Launcher, TableConfig
from net.session.runtime import LanConfig
from net.storage.home import Home
from tui.cli import arguments, play
from tui.cli.main import Arguments
from tui.screen import game, moment
from tui.screen.frontend import ScreenFrontend
from tui.settings import Settings

SNAPSHOTS = Path(__file__).parent / "snapshots"
SAMPLES = Path(__file__).parents[2] / "samples" / "1"
sizes = pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=str)


@pytest.fixture(autouse=True)
def no_clocks(monkeypatch):
    monkeypatch.setattr(game, "_GLANCE_SECONDS", 0)
    monkeypatch.setattr(moment, "_SECONDS", 1e9)
    monkeypatch.setattr("net.session.launcher.new_game_id", lambda *_: "k3x9pq")


class Seen:
    def __init__(self, app, size):
        self.app, self.size, self.table = app, size, None

    @property
    def text(self):
        return "".join(strip.text.rstrip() + "\n" for strip in self.app.sheet.strips)

    async def see(self, pattern):
        async with asyncio.timeout(30):
            while not re.search(pattern, self.text):
                assert not self.app.failure and not self.app.flow.done(), self.text
                await asyncio.sleep(0.002)

    async def press(self, *keys):
        for key in keys:
            await self.app.on_event(Key(key, key if len(key) == 1 else None))

    async def play_until(self, pattern):
        for _ in range(500):
            await self.table.until(
                lambda: self.table.status.game.deciding is not None or self.table.status.game.over
            )
            await self.press("ctrl+l")
            if re.search(pattern, self.text):
                return
            await self.press("enter")
        raise AssertionError(self.text)

    def matches(self, name):
        path = SNAPSHOTS / f"{name}-{self.size[0]}x{self.size[1]}.txt"
        text = re.sub(r"(127\.0\.0\.1):\d+", r"\1:7345", self.text)
        if os.environ.get("ANTHILL_NEW_SNAPSHOTS"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")


@asynccontextmanager
async def screen(size, *line):
    args = Arguments(**vars(arguments.parser().parse_args([*map(str, line)])))
    front = ScreenFrontend(Settings("sam", pace=0), False)
    player = Launcher("sam", Home(), AutoplayConfig(), LanConfig("127.0.0.1", 0))
    player.home.settings = Path("settings.toml")  # it is shown, so the same on every machine
    app = front.make_app(lambda: play.run_command(front, player, args))
    seen = Seen(app, size)
    player.opened = lambda table: setattr(seen, "table", table)
    async with app.run_test(size=size):
        yield seen
        assert not app.failure
        app.leave()
        await asyncio.wait([app.flow])


@sizes
async def test_the_menu_and_the_settings(size, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    async with screen(size) as seen:
        await seen.see("Tutorial")
        seen.matches("menu")
        await seen.press("up", "up", "enter")
        await seen.see("Theme")
        await seen.press("j", "enter")
        await seen.see("Theme  dark")
        seen.matches("settings")
        assert Path("settings.toml").read_text() == 'theme = "dark"\n'
        await seen.press("q")
        await seen.see("Tutorial")
        await seen.press("down", "enter")
        for question in ("How many", "How strong"):
            await seen.see(question)
            await seen.press("enter")
        await seen.see("Which rules")
        seen.matches("presets")
        await seen.press("enter")
        await seen.see("of 25")


@sizes
async def test_the_table_browser(size, monkeypatch):
    tables = []  # other tests' tables are on this machine too
    monkeypatch.setattr(Browser, "tables", tables)
    monkeypatch.setattr(Browser, "troubles", [])
    async with screen(size, "join") as seen:
        await seen.see("No table is announced")
        seen.matches("no-tables")
        tables.append(
            Listing(TableInfo("k3x9pq", "ann", 4, 2, False, True), Address("10.0.0.1", 7345))
        )
        await seen.press("down")
        seen.matches("tables")
        await seen.press("a")
        await seen.see("The address")
        await seen.press(*"a b", "enter")
        await seen.see("not an address")
        seen.matches("address")


@sizes
async def test_the_lobby(size):
    async with screen(size, "host") as seen:
        await seen.see("Friends type")
        await seen.press(*"bbx", "right", *"fr", *"chello", "enter")
        seen.matches("lobby")
        await seen.press("enter")
        await seen.see("Round 1 of 25")


@sizes
async def test_a_game_from_its_first_prompt_to_its_results(size):
    line = ("play", "--rules", "quick", "--seed", 3, "--players", 4, "--first", "sam")
    async with screen(size, *line) as seen:
        await seen.see("Your turn")
        seen.matches("first-turn")
        for name, keys in {"help": "?", "events": "e", "leaving": "q"}.items():
            await seen.press(keys)
            seen.matches(name)
            await seen.press("q")
        await seen.press("t", "tab", "enter", "enter", "5")
        seen.matches("trade")
        await seen.press("n")
        for name, pattern in {"discard": "Keep 7", "meld": r"Hatch .*\+", "place": "Place"}.items():
            await seen.play_until(pattern)
            seen.matches(name)
        await seen.press("i")
        seen.matches("hint")
        await seen.press(*["up", "right"] * 7, "1")
        seen.matches("refusal")
        await seen.play_until("It kills")
        seen.matches("attack")
        for name, keys in {"log": "L", "discards": "d"}.items():
            await seen.press(keys)
            seen.matches(name)
            await seen.press("q")
        await seen.play_until("Game over")
        seen.matches("results")


@sizes
async def test_watching_and_a_rival_who_is_away(size):
    ann = Launcher("ann", Home(), AutoplayConfig(), LanConfig("127.0.0.1", 0))
    host = await ann.host(TableConfig(first="ann", seed=bytes(32)), os.urandom(3).hex())
    address = host.runtime.node.listening[0]
    try:
        async with screen(size, "join", address) as seen:
            await seen.see("Waiting for ann to start")
            host.start()
            await seen.see("Sync 2/2")
            async with screen(size, "join", address, "--watch") as watcher:
                await watcher.see("Sync 2/2")
                watcher.matches("watching")
            await host.close()
            await seen.see("ann is away; redialling")
            seen.matches("away")
    finally:
        await host.close()


@sizes
async def test_the_tutorial(size):
    async with screen(size, "tutorial") as seen:
        await seen.see("You are Red")
        seen.matches("tutorial")
        await seen.play_until("Under attack")
        seen.matches("defence")


@sizes
async def test_a_shared_keyboard_has_a_curtain_between_hands(size):
    async with screen(size, "play", "--humans", 2, "--seed", 3, "--first", "sam") as seen:
        await seen.see("Pass the keyboard to sam")
        await seen.press("enter")
        assert "Soldiers" in seen.text
        await seen.play_until("Pass the keyboard to Player 2")
        seen.matches("curtain")
        await seen.press("L")
        assert not re.search(r"draws (Forage|Dig|Breed|Fight)", seen.text)


@sizes
async def test_the_replay_steps_both_ways_and_opens_hands_only_when_over(size):
    async with screen(size, "replay", SAMPLES / "quick-finished.anthill") as seen:
        await seen.see("Move 0")
        await seen.press(*"nnnnn", "down", "right")
        seen.matches("replay")
        here = seen.text
        await seen.press("G", "g", *"nnnnnn", "p", "down", "down", "up", "right", "right", "left")
        assert seen.text == here and "hidden" not in here
    async with screen(size, "replay", SAMPLES / "quick-unfinished.anthill") as seen:
        await seen.see("Move 0")
        await seen.press("G")
        assert seen.text.count("hidden") == 2


async def test_a_key_typed_ahead_answers_nothing_and_the_timer_counts_down(monkeypatch):
    monkeypatch.setattr(game, "_GLANCE_SECONDS", 1e9)
    async with screen((80, 24), "play", "--first", "sam", "--timer", 900) as seen:
        await seen.see(r"(900|8\d\d)s  Your turn")
        await seen.press("enter")
        assert seen.table.runtime.peer.record.length == 0
