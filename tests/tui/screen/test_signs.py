"""Each sign on the game's screen has one meaning, which the screen gives."""

import re

import pytest

from tests.support.screen import screen

pytestmark = pytest.mark.usefixtures("no_clocks")
DUEL = ("play", "--rules", "duel", "--seed", 3)


def text_of(seen, selector):
    """Return what the screen shows in one pane, without its border."""
    region = seen.app.screen.query_one(selector).content_region
    rows = seen.text.splitlines()[region.y : region.bottom]
    return "\n".join(row[region.x : region.right] for row in rows)


def signs_in(text):
    return set(re.findall(r"[^A-Za-z0-9\s]", text))


@pytest.mark.parametrize("window", [(80, 24), (120, 40)])
async def test_every_sign_on_the_board_and_in_the_hand_is_in_the_key(window):
    met = set()
    async with screen(*DUEL, size=window) as seen:
        await seen.see("keep only 7")
        for _ in range(12):
            await seen.table.until(lambda: seen.game.deciding is not None)
            await seen.settle()
            signs = signs_in(text_of(seen, "Board"))
            if window == (80, 24):  # larger cards have pictures
                signs |= signs_in(text_of(seen, "Hand"))
            assert signs <= signs_in(text_of(seen, "#legend")), seen.text
            met |= signs
            await seen.press("enter")
    assert met >= set("╱◆*(>!+")


async def test_the_key_leaves_out_signs_that_are_not_showing():
    async with screen(*DUEL) as seen:
        await seen.see("keep only 7")
        assert "target" not in text_of(seen, "#legend")


async def test_token_counts_have_labels_in_the_smallest_window():
    async with screen(*DUEL) as seen:
        await seen.see("keep only 7")
        assert re.search(r"Food +Dig +Breed\n.*Formica.* 6 +0 +0", text_of(seen, "Colonies"))


async def test_a_large_hand_has_whole_names_or_none():
    async with screen(*DUEL, size=(120, 40)) as seen:
        await seen.see("keep only 7")
        assert "…" not in text_of(seen, "Hand")


@pytest.mark.parametrize("entry", ["club", "muted", "hashes", "Online", "say something"])
async def test_help_in_a_game_alone_leaves_out_what_does_not_apply(entry):
    async with screen(*DUEL) as seen:
        await seen.see("keep only 7")
        await seen.press("?")
        await seen.see("This decision")
        text = seen.app.screen.query_one(".box Text").content.plain
        assert "Reading the screen" in text
        assert entry not in text.partition("How to win")[0]


async def test_the_key_says_that_round_brackets_are_targets_in_an_attack():
    async with screen(*DUEL) as seen:
        await seen.play_until("Tab target")
        assert "( ) other target" in text_of(seen, "#legend")


async def test_the_key_says_that_a_preview_is_not_yet_counted():
    async with screen(*DUEL) as seen:
        await seen.play_until("Enter hatch")
        assert "+1 ants to add" in text_of(seen, "#legend")


async def test_the_smallest_window_shows_the_keys_for_tokens_beside_a_hatch():
    async with screen(*DUEL) as seen:
        await seen.play_until("m move  n draw 2")
        assert "+/- token" in seen.text


async def test_the_end_screens_help_lists_its_keys():
    async with screen(*DUEL, "--rounds", 1) as seen:
        await seen.play_until("Final score")
        await seen.press("?")
        await seen.see("Esc close")
        text = seen.app.screen.query_one(".box Text").content.plain
        assert "go through the game" in text


async def test_a_hatchs_preview_marks_the_squares_that_the_prompt_calls_in_danger():
    checked = 0
    async with screen(*DUEL, size=(120, 40)) as seen:
        await seen.see("keep only 7")
        for _ in range(16):
            await seen.table.until(lambda: seen.game.deciding is not None)
            await seen.settle()
            named = re.search(r"In danger next turn: .*", seen.text)
            if named and "Enter hatch" in seen.text:
                squares = re.findall(r"\b[a-h][1-8]\b", named.group())
                assert text_of(seen, "Board").count("!") == len(squares), seen.text
                checked += 1
            await seen.press("enter")
    assert checked
