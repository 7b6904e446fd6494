"""The order of phases, turns and rounds, and what `on_phase` hears of them."""

import pytest

from anthill.actions import Accept, Ask, Call, Concede, Defend, Discard, Pass
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options
from tests.support.arranged_game import SPIDER, Table, attack, card, corners, table_at

FIVE = ["worker", "event", "fight", "nest", "scout"]


def through(last):
    return [(0, phase) for phase in FIVE[: FIVE.index(last) + 1]]


def test_turns_follow_seat_order_and_rounds_start_with_the_first_player():
    assert corners(3, first=1).turns(6) == [(2, 1), (0, 1), (1, 2), (2, 2), (0, 2), (1, 3)]


def test_a_dead_colony_has_no_turn():
    table = corners(3)
    table.turn(SPIDER, "a8")
    assert table.state.turn == 2
    assert table.turns(3) == [(0, 2), (2, 2), (0, 3)]


def test_rounds_still_start_at_a_dead_first_players_seat():
    table = corners(3, first=1)
    table.play(Concede())
    assert table.turns(4) == [(0, 1), (2, 2), (0, 2), (2, 3)]


def test_set_up_is_reported_before_any_card_is_drawn():
    heard = []
    Game(2, Options(), seed_from(0), on_phase=lambda s: heard.append((s.phase, len(s.deck))))
    assert heard == [("setup", 40)]


def test_all_five_phases_are_reported_even_with_nothing_to_decide():
    table = Table()
    table.play(Discard())
    assert (table.phases, table.waiting) == (through("scout"), (1, Ask.WORK))


@pytest.mark.parametrize(
    ("ask", "ended"),
    [(ask, 0) for ask in (Ask.WORK, Ask.TRADE, Ask.CALL)]
    + [(ask, 2) for ask in (Ask.FIGHT, Ask.DEFEND, Ask.PRESS, Ask.MOVE_IN)]
    + [(Ask.NEST, 3)],
)
def test_a_phase_is_reported_only_once_its_decisions_are_made(ask, ended):
    assert table_at(ask).phases == through("scout")[:ended]


@pytest.mark.parametrize("players", [2, 3])
def test_a_fatal_event_phase_is_the_turns_last_report(players):
    table = corners(players)
    table.roll(SPIDER, "a1")
    assert table.phases == through("event")


def test_a_winning_event_phase_is_the_games_last_report():
    table = Table()
    table.roll(SPIDER, "h8")
    assert table.phases == through("event")


def test_a_bystanders_death_cuts_nothing_short():
    table = corners(3)
    table.roll(SPIDER, "h8")
    assert table.phases == through("scout")


def test_a_fatal_fight_is_the_turns_last_report():
    table = Table({"a1": 1}, {"b1": 5}, {"h8": 1}, hands=["fight 1", "fight 2"])
    table.play(Discard(), attack("a1", "b1", 1), Defend(card("fight 2")))
    assert table.phases == through("fight")


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(
    ("ask", "last"),
    [
        (Ask.WORK, "worker"),
        (Ask.FIGHT, "fight"),
        (Ask.PRESS, "fight"),
        (Ask.MOVE_IN, "fight"),
        (Ask.NEST, "nest"),
    ],
)
def test_conceding_ones_turn_reports_the_phase_in_hand_and_no_more(ask, last, players):
    table = table_at(ask, players)
    table.play(Concede())
    assert table.phases == through(last)


@pytest.mark.parametrize(
    ("ask", "last"), [(Ask.TRADE, "worker"), (Ask.CALL, "worker"), (Ask.DEFEND, "fight")]
)
def test_a_rivals_concession_closes_the_phase_only_if_it_ends_the_game(ask, last):
    duel = table_at(ask, players=2)
    crowd = table_at(ask, players=3)
    duel.play(Concede())
    crowd.play(Concede())
    assert (duel.phases, crowd.phases) == (through(last), through(last)[:-1])


def test_a_called_game_reports_only_its_worker_phase():
    table = Table()
    table.play(Call(), Accept())
    assert table.phases == through("worker")


def test_the_last_report_of_a_limited_game_is_a_scout_phase_that_names_the_winners():
    heard = []
    options = Options(rounds=1, grace=True)
    game = Game(2, options, seed_from(0), 0, lambda s: heard.append((s.phase, s.winners)))
    for _ in range(4):  # three cards in hand: each turn asks for a discard and a meld
        game.apply(Discard() if game.state.ask is Ask.WORK else Pass())
    assert [phase for phase, _ in heard] == ["setup", *FIVE, *FIVE]
    assert [winners for _, winners in heard] == [None] * 10 + [(0, 1)]
