"""What My games offers for a game, and where it leaves the player afterwards."""

import pytest

from tests.support.friends import wait_until
from tests.support.saved_games import saved
from tests.support.screen import screen


@pytest.mark.parametrize("result", ["conceded", "left"])
async def test_a_seat_that_was_given_up_is_not_offered_for_resuming(friends, monkeypatch, result):
    _, table, _ = await friends.seat("ann", "bob", "cy")
    await wait_until(table, lambda: table.status.game.can_hand_over)
    if result == "left":
        table.hand_to_bot()
    else:
        table.concede(1)
    await wait_until(table, lambda: table.runtime.folder.done)
    await table.close()

    monkeypatch.setenv("ANTHILL_HOME", str(friends.launcher("bob").home.data))
    async with screen("games", "--name", "bob") as seen:
        await seen.see(result)
        await seen.press("enter")
        await seen.see("Replay")
        assert "Resume" not in seen.text


@pytest.mark.parametrize(("row", "neighbour"), [(1, "p0"), (2, "p1")])
async def test_after_a_delete_the_cursor_rests_on_a_neighbour(row, neighbour):
    for number in range(3):
        await saved(f"p{number}", until=1)
    async with screen("games") as seen:
        await seen.see("p0 +normal")
        await seen.press(*["down"] * row, "enter")
        await seen.pick("Delete")
        await seen.see("Who are you")
        await seen.press(*["down"] * row, "enter")
        await seen.pick("Yes, delete it")
        await seen.see("My games  2")
        await seen.pilot.pause()
        cursor_row = (await seen.see("▸ .*"))[0]
        assert neighbour in cursor_row


@pytest.mark.parametrize("path", ["loop", pytest.param("x" * 300, id="long")])
async def test_a_failed_export_goes_back_to_the_list(tmp_path, monkeypatch, path):
    await saved(until=1)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    async with screen("games") as seen:
        await seen.see("sam +normal")
        await seen.press("enter")
        await seen.pick("Export")
        await seen.pick("Under another name")
        await seen.see("The file's name")
        seen.app.screen.query_one("TextField").value = path
        await seen.press("enter")
        await seen.pick("Back to the list")
        await seen.see("My games  1")
