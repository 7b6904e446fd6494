"""Every size of window is used, and nothing covers a prompt."""

import re

import pytest
from textual.geometry import Size

from tests.support.commands import ROOT
from tests.support.playing import skip_to_round
from tests.support.screen import screen
from tui.screen.sizes import hand_width, square_size

pytestmark = pytest.mark.usefixtures("no_clocks")
FOUR = ("play", "--rules", "quick", "--seed", 3, "--players", 4, "--first", "sam")
FINISHED = ROOT / "tests/samples/1/quick-finished.anthill"
SQUARES = {
    (80, 24): (5, 2),
    (90, 28): (6, 2),
    (100, 29): (7, 3),
    (100, 30): (7, 3),
    (110, 35): (8, 3),
    (120, 30): (9, 3),
    (132, 24): (8, 2),
    (80, 40): (5, 3),
    (80, 50): (9, 3),
    (120, 40): (9, 3),
}


async def test_the_board_and_the_hand_grow_and_the_log_keeps_its_rows():
    async with screen(*FOUR) as seen:
        await seen.see("Your turn")
        skip_to_round(seen.table, 7)
        await seen.see("keep only 7")
        board, hand, log = map(seen.app.screen.query_one, ("Board", "Hand", "LogPane"))
        for window, square in SQUARES.items():
            await seen.resize(*window)
            assert square_size(Size(*window)) == square
            await seen.see((" " * (square[0] - 1)).join("abcdefgh"))
            assert board.size.height == 1 + 8 * square[1]
            assert hand.size.width == hand_width(Size(*window))
            await seen.until(lambda: log.size.height >= 7)
            has_cards = window in ((90, 28), (110, 35), (80, 40), (80, 50), (120, 40))
            await seen.see(r"Fight +Fight" if has_cards else r"Fight .* 5 .* 10")
            await seen.see("9 Breed")  # the tokens
            assert sum(not row for row in seen.text.splitlines()) <= 1, seen.text


async def test_the_colonies_figures_end_under_their_headings():
    async with screen(*FOUR, size=(200, 55)) as seen:
        await seen.see("Your turn")
        heading, *lines = seen.app.screen.query_one("Colonies").render().plain.splitlines()
        rows = lines[::2]  # each is followed by the colony's income

        def ends(row):
            return [word.end() for word in re.finditer(r"\S+", row)][-6:]

        assert [ends(row) for row in rows] == [ends(heading)] * 4


@pytest.mark.parametrize("window", [(80, 23), (120, 40)])
async def test_no_dialog_or_notice_covers_the_prompt_and_its_clock(window):
    async with screen(*FOUR, "--timer", 900, size=window) as seen:
        clock = r"\d+s  Your turn"
        await seen.see(clock)
        for key in "?evdLq":
            await seen.press(key)
            await seen.see(f"(?s){clock}.*Esc (close|back)")
            await seen.press("ж")
            assert "Latin letters" in seen.text.splitlines()[-1]
            await seen.press("escape")
        await seen.press("?")
        before = (await seen.see(clock))[0]
        await seen.until(lambda: before not in seen.text and re.search(clock, seen.text))


async def test_a_notice_in_the_lobby_leaves_the_prompt_and_goes_at_the_next_key():
    async with screen("host", "--bind", "127.0.0.1") as seen:
        await seen.see("Wait for friends")
        await seen.press("ж")
        await seen.see("(?s)Wait for friends.*Latin letters")
        await seen.press("down")
        await seen.see("Enter start")


async def test_the_lobby_explains_its_rules_where_there_is_room():
    async with screen("host", "--bind", "127.0.0.1") as seen:
        await seen.see("Wait for friends")
        for window in ((100, 30), (132, 24), (80, 40)):
            await seen.resize(*window)
            await seen.see("(?s)then most squares wins.*for friends who have only ssh")


async def test_the_reviews_chart_or_log_takes_the_spare_rows():
    async with screen("review", FINISHED) as seen:
        await seen.see("Chance of winning")
        side = seen.app.screen.query_one("#side")

        def is_filled():
            return sum(pane.region.height for pane in side.children) == side.size.height

        for window in ((100, 30), (110, 38), (80, 40), (80, 50)):
            await seen.resize(*window)
            await seen.until(is_filled)
