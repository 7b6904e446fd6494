"""A person's commands during a game in plain mode."""

import re
from contextlib import asynccontextmanager

from tests.support.plain import PlainPlayer, local_table
from tui.flows.audience import PERSON


@asynccontextmanager
async def at_first_prompt():
    player = PlainPlayer(PERSON, quick_pass=True)
    async with local_table() as table, player.seated_at(table):
        await player.see("Enter to roll")
        yield player, table


async def play_to_first_meld(player):
    await player.type("mute formica", "ok", until="Enter to discard")
    await player.type("ok", until="Enter to hatch")


async def test_overview_prints_all_four_sections():
    async with at_first_prompt() as (player, _):
        reply = await player.type("overview", until="Formica is hard")
    assert re.search("(?s)next to an enemy yet.*sam: 3 cards.*NOT SEEN.*Formica is hard", reply)


async def test_a_step_with_no_choice_is_skipped_with_its_reason():
    async with at_first_prompt() as (player, _):
        await player.type("ok", until="No hatching: you have no")


async def test_a_muted_rivals_offer_is_declined_unseen():
    async with at_first_prompt() as (player, _):
        await player.type("mute formica", until="Formica's offers are muted")
        reply = await player.type("ok", until="Enter to discard")
    assert "you have muted" in reply


async def test_trade_makes_the_next_turn_stop_with_an_example():
    async with at_first_prompt() as (player, _):
        await play_to_first_meld(player)
        reply = await player.type("trade", "meld on a1 1 fill", until="for example: ")
    assert re.search("(?s)You can trade as.*sam hatches.*for example: .*trade Formica", reply)


async def test_undo_asks_the_last_question_again():
    async with at_first_prompt() as (player, _):
        await play_to_first_meld(player)
        await player.type("trade", "meld on a1 1 fill", until="for example: ")
        reply = await player.type("undo", until="Enter to hatch")
    assert "You take back your move" in reply


async def test_stay_is_understood_as_part_of_an_attack():
    async with at_first_prompt() as (player, table):
        await player.type("attack c4 stay", until="No attack fits that")
        assert not table.game.history.actions


async def test_use_asks_again_and_plays_nothing():
    async with at_first_prompt() as (player, table):
        reply = await player.type("use", until="Enter to")
        assert not table.game.history.actions
    assert "Your hand" in reply
