"""Trading as part of the turn, fewer keys, waiting, and the timer: at the controller."""

from dataclasses import replace

import pytest

from anthill import Accept, Ask, Attack, Discard, Meld, Options, Pass
from anthill.board import NEIGHBOURS
from anthill.bots.proposals import missing_meld_kinds, propose
from anthill.cards import Kind
from anthill.chance import seed_from
from net.errors import RefusedError
from net.session import (
    AutoplayConfig,
    Home,
    LanConfig,
    Launcher,
    SeatControl,
    TableConfig,
    ask_table,
)
from tests.support.controller import at, game
from tests.support.playing import skip_to_round
from tests.support.positions import EVERYTHING, decisions
from tui.flows.game.view_model import LeaveOption
from tui.prompts import prompt_for
from tui.text import hints, overview

NAMES = ("ann", "bob", "cy")


async def worker_stops(**table):
    """Play by Enter, and return the view and the words of each prompt in a Worker phase."""
    stops = []
    async with game(extras=Options(rounds=12), **table) as player:
        while await player.next_prompt():
            if player.view_model.in_worker_phase:
                stops.append((player.view_model.view, player.asked))
            player.press("enter")
    return stops


async def test_among_people_every_worker_step_stops():
    assert len(await worker_stops(names=("sam", "kim"))) == 24


async def test_with_quick_pass_a_worker_step_stops_only_for_a_discard():
    quick = await worker_stops(names=("sam", "kim"), settings={"quick_pass": True})
    assert all(view.excess or view.round == 1 for view, _ in quick)


async def test_against_bots_it_stops_for_a_kind_that_is_lacking_and_says_which():
    stops = await worker_stops()
    stops = [(view, asked) for view, asked in stops if view.round > 1 and not view.excess]
    assert stops
    assert all(f"no {missing_meld_kinds(view)[0]}" in asked for view, asked in stops)


async def test_a_trade_then_starts_with_the_kind_that_is_lacking():
    async with game() as player:
        await player.enter_until("You could trade for one")
        kind = missing_meld_kinds(player.view_model.view)[0]
        player.trade()
        player.press("enter")
        assert f"for a {kind} 1 or better" in player.asked


def test_a_trade_is_first_offered_to_someone_who_can_pay():
    _, view = next(decisions(1))
    first, second = view.rivals()
    colonies = list(view.colonies)
    colonies[second] = colonies[second]._replace(hand_size=2)
    assert not colonies[first].hand_size
    prompt = prompt_for(view._replace(colonies=tuple(colonies)), NAMES).press("t")
    assert f"Trade with {NAMES[second]}" in prompt.question()


def test_only_y_grants_a_request_for_a_card():
    views = (view for _, view in decisions(2, bot="hard"))
    asked = [view for view in views if view.ask is Ask.TRADE and view.payments()]
    for view in asked:
        card = view.payments()[-1]
        for prompt in (prompt_for(view, NAMES), prompt_for(view, NAMES).take(Accept(card))):
            if prompt.chosen != [card]:
                prompt.press(str(card.level % 10))
            assert prompt.press("enter") == Pass() == propose(view)
            assert prompt.press("y") == Accept(card)
    assert asked


def test_one_discard_too_many_says_which_was_unmarked():
    view = next(view for _, view in decisions(1, bot="normal") if view.excess == 1)
    prompt = prompt_for(view, NAMES)
    (marked,) = prompt.chosen
    other = next(card for card in view.cards(marked.kind) if card != marked)
    prompt.press(str(other.level % 10))
    assert f"so {marked.kind} {marked.level} is unmarked" in prompt.detail()


@pytest.mark.parametrize("stay", [False, True])
async def test_moving_in_is_part_of_the_attack(stay):
    asked_after = []
    async with game(players=4, extras=Options(rounds=14)) as player:
        while await player.next_prompt():
            if player.view_model.view.ask is Ask.MOVE_IN:
                asked_after.append(player.view_model.view)
            if stay and ("w", "don't move in") in player.view_model.question.keys:
                player.press("w")
                assert "and stay put" in player.asked
            player.press("enter")
    assert all(view.ants[view.attack.source] == 1 for view in asked_after)
    position = player.history.new_game()
    answers = set()
    for action in player.history.actions:
        if (position.asked, position.state.ask) == (0, Ask.MOVE_IN):
            answers.add(action)
        position.apply(action)
    if stay:
        assert answers == {Pass()}
    else:
        assert Accept() in answers


def test_any_hint_can_be_taken_into_the_prompt():
    taken = set()
    for _, view in decisions(1, replace(EVERYTHING, rounds=12), "normal"):
        move = hints.best_move(view)
        if view.ask is not Ask.TRADE:
            assert prompt_for(view, NAMES).take(move).confirm_all_steps()[1] == move
            taken.add(type(move))
    assert taken >= {Discard, Attack, Meld, Pass}


async def test_one_command_takes_the_hint():
    async with game() as player:
        await player.enter_until("Hatch")
        move = hints.best_move(player.view_model.view)
        made = player.history.action_count
        await player.take_hint()
        assert player.history.action_count == made
        player.press("enter")
        assert player.history.actions[made] == move


def test_any_proposed_ant_moves_next_door_in_three_keys():
    moved = 0
    for _, view in decisions(1, Options(rounds=6), "normal"):
        meld = propose(view)
        if not isinstance(meld, Meld):
            continue
        for number, (square, ants) in enumerate(sorted(meld.places), 1):
            for target in set(NEIGHBOURS[square]) & set(view.sites()):
                prompt = prompt_for(view, NAMES).press("m")
                if prompt.cursor != square:
                    prompt.press(str(number % 10))
                prompt.point(target)
                shares = dict(prompt.press("enter").places)
                assert shares.get(square, 0) == ants - 1
                assert shares[target] == dict(meld.places).get(target, 0) + 1
                moved += 1
    assert moved > 10


async def test_while_others_play_the_hand_has_an_outlook_and_a_hint():
    async with game() as player:
        player.table.runtime.autoplay.pace = 1e9
        skip_to_round(player.table, 2)
        while player.table.game.views[0].turn == 0:
            player.table.play(propose(player.table.game.views[0]))
        assert await player.until(lambda: player.view_model.view.turn == 1, 30)
        assert "hatch" in player.view_model.outlook or "for a meld" in player.view_model.outlook
        assert "You will draw 3 cards" in await player.hint()


def test_an_outlook_is_true_of_the_hand():
    told = set()
    for position, view in decisions(1, bot="normal"):
        if view.round == view.options.rounds:
            break  # from here on, a waiting player may have no next turn
        waiting = position.view((view.turn + 1) % 3)._replace(attack=None)
        text = overview.describe_outlook(waiting)
        assert ("could attack" in text) == bool(waiting.attacks())
        assert ("could hatch" in text) == (not missing_meld_kinds(waiting))
        assert all(
            str(kind) in text for kind in missing_meld_kinds(waiting) if kind is not Kind.FIGHT
        )
        told.add(("could attack" in text, "could hatch" in text))
    assert len(told) == 4


async def test_the_clock_starts_when_the_hand_shows_and_the_log_says_when_it_moved():
    async with game(names=("sam", "kim"), timer=0.01) as player:
        assert not await player.until(lambda: player.history.length, 0.1)
        assert player.view_model.behind_curtain
        assert not player.view_model.outlook
        player.press("enter")
        assert await player.until(lambda: "Time ran out" in player.log, 30)


async def test_a_proposal_to_stop_is_not_put_to_a_stand_in(tmp_path):
    ann, bob, cy = (
        Launcher(name, Home(tmp_path / name), AutoplayConfig(patience=0), LanConfig("127.0.0.1", 0))
        for name in NAMES
    )
    cy.autoplay.level = "normal"
    host = await ann.host(TableConfig("quick", first="bob", seed=seed_from(1)))
    listing = await ask_table(host.status.network.listening[0], "127.0.0.1")
    away = await bob.join(listing)
    other = await cy.join(listing)
    assert await host.until(lambda: len(host.status.lobby.seats) == 3, 30)
    host.start()
    assert await host.until(lambda: host.status.game and host.game.in_sync == 3, 30)
    await away.close()
    async with at(host) as player:
        assert await player.next_prompt()
        assert SeatControl.STAND_IN in player.view_model.seat_controls
        with pytest.raises(RefusedError, match=r"bot cannot agree to stop for bob"):
            player.leave(LeaveOption.CALL)
    await other.close()
