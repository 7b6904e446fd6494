"""The game's screens, driven by Textual's pilot."""

import re

import pytest

from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher, TableConfig
from net.session.runtime import LanConfig
from net.storage.home import Home
from tests.support.commands import ROOT
from tests.support.playing import skip_to_round
from tests.support.screen import screen
from tui.screen.screens import game

pytestmark = pytest.mark.usefixtures("no_clocks")
SAMPLES = ROOT / "tests/samples/1"
FOUR = ("play", "--rules", "quick", "--seed", 3, "--players", 4, "--first", "sam")


async def test_a_game_from_its_first_prompt_to_its_results():
    async with screen(*FOUR) as seen:
        await seen.see("Your turn")
        assert seen.app.screen.query_one("LogPane").size.height >= 7
        for key, shown in {
            "?": "This decision",
            "e": "Pesticides",
            "q": "Leave the",
            "d": "unseen",
            "L": "round 1",
        }.items():
            await seen.press(key)
            await seen.see(f"(?s){shown}.*Esc")
            await seen.press("escape")
            await seen.see("Enter roll")
        await seen.press("t", "tab", "enter", "enter", "5")
        await seen.see("Offer Atta .* 5 or better")
        await seen.press("escape")
        await seen.see("Offer to trade your")
        await seen.press("n")
        skip_to_round(seen.table, 7)
        await seen.play_until("You kill")
        await seen.matches("attack-80x24-dark")
        await seen.press("L")
        await seen.see("(?s)round 7.*Esc close")
        await seen.press("g")
        await seen.see("(?s)round 1.*Esc close")
        await seen.press("q")
        await seen.play_until("Hatch")
        await seen.press("i")
        await seen.see(r"(?s)Hint.*Hatch \d")
        await seen.press("m", *["up", "right"] * 7)
        await seen.see("A rival holds h8")
        skip_to_round(seen.table, 15)
        await seen.play_until("Final score")
        await seen.see("cards and dice")
        await seen.matches("results-80x24-dark")
        await seen.press("b")
        await seen.see("(?s)Round 15 of 15.*b results")


async def test_a_roomy_window_has_cards_and_the_layout_grows_with_it():
    async with screen(*FOUR, size=(120, 40), theme="light") as seen:
        await seen.see("Fight")
        skip_to_round(seen.table, 7)
        await seen.play_until("You kill")
        await seen.matches("attack-120x40-light")
        panes = [seen.app.screen.query_one(name) for name in ("Board", "Hand", "LogPane")]
        before = [pane.size for pane in panes]
        await seen.resize(200, 55)
        for pane, old_size in zip(panes, before, strict=True):
            assert pane.size.width > old_size.width
            assert pane.size.height > old_size.height


@pytest.mark.parametrize("height", [23, 24])
async def test_nothing_covers_the_board(height):
    async with screen(*FOUR, size=(80, height)) as seen:
        await seen.see("Your turn")

        def board():
            return [row[:42].rstrip() for row in seen.text.splitlines()[: height - 7]]

        before = board()
        for keys, shown in (
            (["t", "enter", "i"], "Hint"),
            (["m"], "Not possible"),
            (["q"], "Leave"),
        ):
            await seen.press(*keys)
            await seen.see(shown)
            assert board() == before
            assert re.search("a.*b.*c.*h", before[-1])


async def test_a_fight_is_shown_on_the_board_and_in_words():
    async with screen(*FOUR) as seen:
        await seen.see("Your turn")
        skip_to_round(seen.table, 7)
        await seen.play_until("You kill")
        await seen.press("enter")
        await seen.see(r"(?s)\n5 .R1.*You (take|took Formica's) a5")


async def test_the_screen_says_who_is_watching_and_who_is_away():
    ann = Launcher("ann", Home(), AutoplayConfig(), LanConfig("127.0.0.1", 0))
    host = await ann.host(TableConfig(first="ann", seed=bytes(32)))
    address = host.status.network.listening[0]
    try:
        async with screen("join", address) as seen:
            await seen.see("Waiting for ann to start")
            host.start()
            await seen.see("Online 2/2")
            async with screen("join", address, "--watch") as watcher:
                await watcher.see("(?s)Online 2/2.*You are watching")
            await host.close()
            await seen.see("(?s)ann: away.*ann is away; reconnecting.*o go on in a copy")
    finally:
        await host.close()


async def test_the_tutorials_lessons_fit_beside_the_board():
    async with screen("tutorial", size=(80, 23)) as seen:
        await seen.see("(?s)Tutorial.*You are Red.*proposed\\s.*below")
        await seen.play_until("FIND A BETTER MOVE")
        await seen.see("(?s)FIND A BETTER MOVE.*the\\s.*rest")


@pytest.mark.parametrize("keys", [["p"], ["b", "p"]])
async def test_the_tutorial_ends_by_offering_a_real_duel(keys):
    async with screen("tutorial") as seen:
        await seen.see("You are Red")
        await seen.play_until(r"That is the tutorial! Press p to play a real duel against a bot\.")
        await seen.see("(?s)A better last move.*Final score")
        await seen.press(*keys)
        await seen.until(lambda: seen.game and not seen.game.over)
        assert seen.game.rules.preset == "duel"
        assert len(list(Home().unfinished())) == 1


async def test_a_shared_keyboard_has_names_and_a_curtain_between_hands():
    async with screen(
        "play", "--names", "sam,[b]kim", "--seed", 3, "--first", "sam", size=(120, 40)
    ) as seen:
        await seen.see("Pass the keyboard to sam")
        await seen.press("enter")
        await seen.see("Soldiers")
        await seen.play_until(r"Pass the keyboard to \[b\]kim")
        assert "Soldiers" not in seen.text
        assert "Hands are hidden" in seen.text
        await seen.press("L")
        await seen.see("Esc close")
        assert "draws 3 cards" in seen.text
        assert not re.search(r"draws? (Forage|Dig|Breed|Fight)", seen.text)


async def test_the_replay_steps_both_ways_and_opens_hands_only_when_over():
    async with screen("replay", SAMPLES / "quick-finished.anthill") as seen:
        await seen.see("Move 0")
        await seen.press(*"nnn", "down", "right")
        here = seen.text
        await seen.press("G", "g", *"nnnn", "p", "down", "down", "up", "right", "right", "left")
        await seen.until(lambda: seen.text == here)
        assert "hidden" not in here
        assert "Round 4 of" in here
    async with screen("replay", SAMPLES / "quick-unfinished.anthill") as seen:
        await seen.see("Move 0")
        await seen.press("G")
        assert seen.text.count("hidden") == 2


async def test_a_key_typed_ahead_answers_nothing_and_the_timer_counts_down(monkeypatch):
    monkeypatch.setattr(game, "GLANCE_SECONDS", 1e9)
    async with screen("play", "--first", "sam", "--timer", 900) as seen:
        await seen.see(r"(900|8\d\d)s  Your turn")
        await seen.press("enter")
        assert seen.game.history.length == 0
