"""Chat is not stored, so its sender is told who was away."""

import asyncio
from functools import partial

from tests.support.controller import at
from tests.support.friends import until_game
from tests.support.screen import screen
from tui.flows.game.table_loop import run_table


async def test_only_the_sender_is_told_who_missed_a_line(friends):
    ann, bob, cy = await friends.seat("ann", "bob", "cy")
    await cy.close()
    await until_game(ann, lambda game: game.away_seats)
    async with at(ann) as sender, at(bob) as listener:
        sender.say("hello")
        assert await listener.until(lambda: "ann: hello" in listener.log, 30)
        assert "ann: hello\ncy is away, and missed that." in sender.log
        assert "missed" not in listener.log


async def test_a_line_that_reached_everyone_is_not_marked_when_someone_goes_later(friends):
    ann, bob = await friends.seat("ann", "bob")
    ann.say("hello")
    await bob.close()
    await until_game(ann, lambda game: game.away_seats)
    async with at(ann) as sender:
        assert "ann: hello" in sender.log
        assert "missed" not in sender.log


async def test_the_screen_names_everyone_who_missed_it(friends):
    ann, bob, cy = await friends.seat("ann", "bob", "cy")
    await bob.close()
    await cy.close()
    await until_game(ann, lambda game: game.alone)
    async with screen(flow=partial(run_table, launcher=friends.launcher("ann"), table=ann)) as seen:
        await seen.see("Your turn")
        await seen.press("c", "h", "i", "enter")
        await seen.see("bob and cy are away, and missed")


async def test_plain_mode_says_who_missed_it(anthill, friends):
    ann, bob = await friends.seat("ann", "bob")
    await bob.close()
    await ann.close()
    sender = anthill.start("resume", "--plain", "--port", 0, home="ann", typing=True)
    sender.type("say hello\n")
    await asyncio.to_thread(sender.until, lambda: "bob is away, and missed" in sender.text, 20)
