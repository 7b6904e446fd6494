"""Choosing well, and changing one's mind, on the real screen."""

import re

import pytest

from tests.support.playing import skip_to_round
from tests.support.screen import screen

pytestmark = pytest.mark.usefixtures("no_clocks")
TWO = ("play", "--rules", "quick", "--seed", 3, "--first", "sam")


async def test_each_key_reaches_its_command():
    async with screen(*TWO, "--bots", "hard") as seen:
        await seen.see("Your turn")
        await seen.press("u")
        await seen.see("(?s)Not possible.*no choice to take")
        await seen.play_until("m mute")
        await seen.press("m")
        await seen.see("offers are muted")
        await seen.play_until("Hatch")
        for key, shown in {"M": "every offer", "t": "You can trade as", "u": "You take"}.items():
            await seen.press(key)
            await seen.see(shown)
        await seen.press("q")
        await seen.pick("Propose")
        await seen.see("A draw")


async def test_what_is_needed_to_choose_well_is_on_the_screen():
    async with screen(*TWO, "--players", 4, "--march", size=(120, 40)) as seen:
        await seen.see("Your turn")
        skip_to_round(seen.table, 7)
        await seen.play_until(r"\d+% chance they can defend. At worst you lose .* their Fight")
        assert re.search(r"R \d+!", seen.text)
        assert re.search(r"each turn: \d cards", seen.text)
        await seen.press("v")
        await seen.see(
            r"(?s)enemy can play Fight.*In danger next turn: [a-h]\d.*sam: \d cards, \d Food"
            r".*have not seen.*Forage \d.*can move ants.*Formica is normal"
        )


async def test_a_key_works_with_caps_lock_or_says_why_not():
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        for key, shown in {
            "I": "Hint",
            "z": "z does nothing here",
            "т": "Switch your",
            "a": "does nothing in this",
            "Q": "Leave the game",
        }.items():
            await seen.press(key)
            await seen.see(shown)
        assert seen.game.history.length == 0


async def test_the_screen_warns_when_mercy_is_near():
    async with screen("play", "--rules", "fair", "--seed", 14, "--first", "sam") as seen:
        await seen.see("Your turn")
        seen.table.runtime.autoplay.pace = 1e9
        skip_to_round(seen.table, 9)
        await seen.see(r"(?s)leads (by )?\d+.*will win if")


async def test_moving_the_cursor_describes_the_square_and_rebuilds_nothing_else(monkeypatch):
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        await seen.press("left")
        page = seen.app.screen
        redone = []
        monkeypatch.setattr(page, "show_keys", redone.append)
        monkeypatch.setattr(page.controller._log, "read_table", redone.append)
        await seen.press("up")
        await seen.see(r"(?s)2 \[.*a2: ")
        assert not redone
