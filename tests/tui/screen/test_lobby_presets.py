"""The presets and house rules in the screen's lobby."""

from tests.support.screen import screen


async def test_the_lobby_shows_every_preset_and_folds_the_house_rules():
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see(r"▸ duel +10 rounds, 5 min")
        await seen.see(r"blitz +12 rounds, 6 min\n.*sweeping attacks")
        assert "Larder" not in seen.text
        assert "quick" not in seen.text
        await seen.go_to_row("House rules")
        await seen.press("right")
        await seen.go_to_row("March")
        await seen.press("right")
        await seen.until(lambda: seen.table.status.lobby.rules.options.march)
        await seen.go_to_row("House rules")
        await seen.press("right")
        await seen.see("House rules +‹ 10 on")


async def test_arrows_change_the_timer():
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see("Timer")
        await seen.go_to_row("Timer")
        await seen.press("right", "right", "right", "left")
        assert seen.table.status.lobby.rules.timer == 30


async def test_arrows_change_the_round_limit_from_the_presets_own():
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see("Round limit")
        await seen.go_to_row("Round limit")
        await seen.press("right")
        assert seen.table.status.lobby.rules.options.rounds == 12
