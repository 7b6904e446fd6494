"""The presets and house rules in the screen's lobby."""

from tests.support.saved_games import saved
from tests.support.screen import screen


async def test_the_lobby_shows_every_preset_and_folds_the_house_rules():
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see(r"▸ fair +25 rounds, 12 min")
        await seen.see(r"blitz +12 rounds, 6 min\n.*attacks sweep down whole lines")
        assert "Larder" not in seen.text
        assert "try the blitz" not in seen.text
        await seen.go_to_row("House rules")
        await seen.press("right")
        await seen.go_to_row("Larder")
        await seen.press("right")
        await seen.until(lambda: seen.table.status.lobby.rules.options.larder)
        await seen.go_to_row("House rules")
        await seen.press("right")
        await seen.see("House rules +‹ 5 on")


async def test_the_lobby_suggests_blitz_after_a_first_game():
    await saved()
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see("▸ fair")
        await seen.see("try the blitz")
