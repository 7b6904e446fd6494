"""Choosing well, and changing one's mind, on the real screen."""

import re

import pytest

from anthill import Call
from tests.support.screen import screen

pytestmark = pytest.mark.usefixtures("no_clocks")
TWO = ("play", "--rules", "quick", "--seed", 3, "--first", "sam")


async def test_a_step_with_no_choice_runs_on_and_the_log_says_why():
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        await seen.press("enter")
        await seen.see("(?s)No meld: you have no.*Enter (hatch|discard)")


async def test_a_trade_or_a_call_can_be_asked_for_beforehand():
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        await seen.play_until("Place")
        await seen.press("t")
        await seen.see("You can trade as your")
        await seen.press("enter")
        await seen.see("Offer to trade your")
        await seen.press("n")
        await seen.play_until("Place")
        await seen.press("q")
        await seen.pick("Propose")
        await seen.see("You will propose")
        await seen.play_until("Final score")
        assert Call() in seen.game.history.actions


async def test_t_stops_a_worker_step_that_is_running_on():
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        seen.table.runtime.autoplay.pace = 1e9
        seen.table.play_advised_until(2)
        await seen.see("Nothing to discard\\.")
        await seen.press("t")
        await seen.see("Offer to trade your")


async def test_a_rivals_offers_can_be_muted_and_heard_again():
    async with screen(*TWO, "--bots", "hard") as seen:
        await seen.see("Your turn")
        await seen.play_until("m mute")
        await seen.press("m")
        await seen.see("offers are muted")
        await seen.play_until("you have muted|m mute")
        assert "m mute" not in seen.text
        await seen.press("M")
        await seen.play_until("m mute")


async def test_what_is_needed_to_choose_well_is_on_the_screen():
    async with screen(*TWO, "--players", 4, "--march", size=(120, 40)) as seen:
        await seen.see("Your turn")
        seen.table.play_advised_until(7)
        await seen.play_until(r"\d+% that they can answer. At worst, Fight \d+ kills")
        assert re.search(r"R \d+!", seen.text) and re.search(r"a turn: \d cards", seen.text)
        await seen.pilot.resize_terminal(200, 55)
        await seen.see(r" \d+\+[3-9] ")
        await seen.press("v")
        await seen.see(
            r"(?s)Your front can play Fight.*Could fall next turn: [a-h]\d.*sam: \d cards, \d Food"
            r".*have not seen.*Forage \d.*ants may march.*Formica is normal"
        )


async def test_placing_by_hand_does_what_was_typed():
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        await seen.play_until(r"Place [3-9] ants")
        brood = int((await seen.see(r"Place (\d)"))[1])
        await seen.press("+", "enter")
        await seen.see(f"(?s)Not possible.*1 too many: you hatch {brood}")
        await seen.press("x", "enter")
        await seen.see(f"(?s)Not possible.*{brood} of {brood} ants left")
        await seen.press("+")
        first = (await seen.see(r"So far: (\w\d)\."))[1]
        await seen.press("tab", "1", "9")
        await seen.see(f"(?s)hatches only {brood}.*{brood - 2} of {brood} ants left")
        second = (set(re.search(r"So far: (\w\d), (\w\d)\.", seen.text).groups()) - {first}).pop()
        await seen.press("f")
        placed = (await seen.see(rf"Place {brood} ants on (.*)\?"))[1].split(", ")
        assert {first, second} < set(placed)


async def test_u_goes_back_to_the_last_real_choice_with_the_same_dice(anthill):
    async with screen(*TWO) as seen:
        await seen.see("Your turn")
        await seen.press("u")
        await seen.see("no choice to take")
        await seen.play_until("Place")
        before = seen.game.views[0]
        await seen.press("enter")
        await seen.table.until(lambda: seen.game.deciding == 0)
        await seen.see("Enter (hatch|discard|attack)")
        after = seen.game.views[0]
        await seen.press("u")
        await seen.see("(?s)You take back.*Hatch")
        assert seen.game.views[0] == before != after
        await seen.press("enter", "enter")
        await seen.until(lambda: seen.game.views[0] == after)
        path = seen.table.status.record_path
    assert '"over"' in anthill.run("resume", "--json", "--autoplay", "easy").stdout
    assert "It had 1 take-back." in anthill.run("replay", "--verify", path).stdout


async def test_with_two_people_nothing_is_taken_back():
    async with screen(*TWO, "--names", "sam,kim") as seen:
        await seen.see("Pass the keyboard")
        await seen.press("enter", "enter", "u")
        await seen.see("can be taken back only")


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
        seen.table.play_advised_until(9)
        await seen.see(r"(?s)Mercy \d+/20.*Mercy is near")
