"""What a player may do, and may see."""

import re

import pytest

from anthill import Call, IllegalActionError, Options
from anthill.view import NOBODY, View
from net.errors import RefusedError
from net.session import AutoplayConfig, History, Home, Launcher
from tests.support.controller import game
from tests.support.playing import skip_to_round
from tui.flows.game.view_model import LeaveOption


def parts(value):
    """Yield a value and everything that is nested in it."""
    yield value
    if isinstance(value, tuple | list | frozenset):
        for item in value:
            yield from parts(item)


async def test_a_view_model_holds_one_seats_view_and_no_history():
    async with game(names=("sam", "kim")) as player:
        for _ in range(30):
            await player.next_prompt()
            model = player.view_model
            seat = model.decision.seat
            views = [part.seat for part in parts(model) if isinstance(part, View)]
            assert views == [NOBODY if model.behind_curtain else seat]
            assert not any(isinstance(part, History) for part in parts(model))
            player.press("enter")
        assert "draws 3 cards" in player.log
        assert not re.search(r"draws? (Forage|Dig|Breed|Fight)", player.log)


async def test_a_view_model_never_changes():
    async with game() as player:
        await player.enter_until("Hatch")
        model = player.view_model
        as_it_was = repr(model)
        player.keys("x", "+", "f", "enter")
        assert repr(model) == as_it_was
        assert repr(player.view_model) != as_it_was


async def test_a_key_does_not_answer_a_question_that_was_never_shown():
    async with game(names=("sam", "kim")) as player:
        player.press("enter")
        skip_to_round(player.table, 2)  # as the timer would
        moves = player.history.length
        player.press("enter")
        assert player.history.length == moves


async def test_a_step_with_no_choice_runs_on_and_the_log_says_why():
    async with game() as player:
        assert "Your turn" in player.asked
        player.press("enter")
        await player.next_prompt()
        assert "No hatching: you have no" in player.log
        assert player.view_model.view.round > 1


async def test_a_trade_can_be_asked_for_beforehand():
    async with game() as player:
        await player.enter_until("Hatch")
        player.trade()
        assert "You can trade as your" in player.view_model.notices[-1]
        player.press("enter")
        await player.next_prompt()
        assert "Offer to trade your" in player.asked


async def test_a_call_can_be_asked_for_beforehand():
    async with game(extras=Options(rounds=12)) as player:
        await player.enter_until("Hatch")
        assert player.leave(LeaveOption.CALL) is None
        assert "You will propose" in player.view_model.notices[-1]
        await player.enter_to_the_end()
        assert Call() in player.history.actions


async def test_asking_to_trade_stops_a_worker_step_that_is_running_on():
    async with game(settings={"quick_pass": True}) as player:
        player.table.runtime.autoplay.pace = 1e9
        skip_to_round(player.table, 2)
        assert await player.until(lambda: player.view_model.skipping == "Nothing to discard", 30)
        player.trade()
        assert "Offer to trade your" in player.asked


async def test_a_rivals_offers_can_be_muted_and_heard_again():
    async with game(bots=("hard",)) as player:
        await player.enter_until("mute")
        player.press("m")
        assert "offers are muted" in player.view_model.notices[-1]
        while await player.next_prompt() and "you have muted" not in player.log:
            assert "mute" not in player.asked
            player.press("enter")
        player.unmute([1])
        await player.enter_until("mute")


async def test_placing_by_hand_does_what_was_typed():
    async with game() as player:
        while not re.search(r"Hatch [3-9] ants", player.asked):
            player.press("enter")
            assert await player.next_prompt()
        brood = int(re.search(r"Hatch (\d) ants", player.asked)[1])
        with pytest.raises(IllegalActionError, match="1 ant too many"):
            player.keys("m", "+", "enter")
        assert f"1 too many: you hatch {brood}" in player.asked
        with pytest.raises(IllegalActionError, match="left to place"):
            player.keys("x", "enter")
        assert f"{brood} of {brood} ants left" in player.asked
        player.press("+")
        with pytest.raises(IllegalActionError, match=f"hatches only {brood}"):
            player.keys("tab", "1", "9")
        assert f"{brood - 2} of {brood} ants left" in player.asked
        by_hand = set(player.view_model.question.changes)
        player.press("f")
        assert f"Hatch {brood} ants" in player.asked
        assert len(by_hand) == 2
        assert by_hand < set(player.view_model.question.changes)


async def test_at_the_start_there_is_nothing_to_take_back():
    async with game() as player:
        with pytest.raises(RefusedError, match="no choice to take"):
            player.take_back()


async def test_a_take_back_goes_to_the_last_real_choice_with_the_same_dice():
    async with game() as player:
        await player.enter_until("Hatch")
        before = player.view_model.view
        player.press("enter")
        await player.next_prompt()
        after = player.view_model.view
        player.take_back()
        assert "You take back" in player.log
        assert "Hatch" in player.asked
        assert player.view_model.view == before != after
        player.keys("enter", "enter")
        await player.next_prompt()
        assert player.view_model.view == after


async def test_a_game_with_a_take_back_resumes_and_its_record_says_so(cli):
    async with game(extras=Options(rounds=4)) as player:
        await player.enter_until("Hatch")
        player.press("enter")
        await player.next_prompt()
        player.take_back()
    table = await Launcher("sam", Home(), AutoplayConfig("easy")).resume(Home().seats()[0].folder)
    assert await table.until(lambda: table.game.over, 30)
    await table.close()
    assert "It had 1 take-back." in cli("replay", "--verify", table.status.record_path).stdout


async def test_with_two_people_nothing_is_taken_back():
    async with game(names=("sam", "kim")) as player:
        player.keys("enter", "enter")
        with pytest.raises(RefusedError, match="can be taken back only"):
            player.take_back()
