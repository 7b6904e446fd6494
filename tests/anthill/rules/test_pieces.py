"""The board, the cards and the deck."""

import pytest

from anthill.board import NEIGHBOURS, SQUARES, beside, is_connected, parse_square, square_name
from anthill.cards import DECK, Card, Kind
from anthill.chance import seed_from
from anthill.events import Drew, Shuffled
from anthill.game import Game
from anthill.options import Options
from anthill.view import NOBODY
from tests.support.arranged_game import GOOD_LUCK, Table, cards, mask, names, only

TITLES = {
    1: ("Crumbs", "Soil", "Pheromones", "Intruders"),
    2: ("Sap", "Burrow", "Eggs", "Attack"),
    3: ("Cookie", "Ant Trail", "Larvae", "Bite"),
    4: ("Scouts", "Build", "Metamorphosis", "Soldiers"),
    5: ("Snail", "Complex", "Juveniles", "Defenders"),
    6: ("Aphids", "Tunnels", "Nurses", "March"),
    7: ("Apple", "Workers", "Drones", "Mandibles"),
    8: ("Lunchmeat", "Chambers", "Reproduction", "Stingers"),
    9: ("Dead Mouse", "Mound", "Nursery", "Swarm"),
    10: ("Dead Bird", "Ant Hill", "Queen", "Army Ants"),
}


def test_the_board_runs_from_a1_to_h8():
    every = [column + row for row in "12345678" for column in "abcdefgh"]
    assert [square_name(square) for square in SQUARES] == every
    assert [parse_square(name) for name in every] == list(range(64))


@pytest.mark.parametrize("name", ["", "a", "a0", "a9", "i1", "1a", "a11"])
def test_no_square_lies_off_the_board(name):
    with pytest.raises(ValueError, match="not a square"):
        parse_square(name)


def test_only_a_shared_edge_makes_squares_adjacent():
    for a in SQUARES:
        near = [b for b in SQUARES if abs(a % 8 - b % 8) + abs(a // 8 - b // 8) == 1]
        assert list(NEIGHBOURS[a]) == near
    assert names(beside(mask("h1 a8"))) == {"g1", "h2", "a7", "b8"}


def test_a_path_neither_cuts_corners_nor_wraps_round():
    assert is_connected(mask("a1 b1 b2"))
    assert not is_connected(mask("a1 b2"))
    assert not is_connected(mask("h1 a2"))


def test_the_deck_is_forty_named_cards_one_for_each_kind_and_level():
    kinds = (Kind.FORAGE, Kind.DIG, Kind.BREED, Kind.FIGHT)
    expected = [(k, level, row[i]) for i, k in enumerate(kinds) for level, row in TITLES.items()]
    assert [(card.kind, card.level, card.title) for card in DECK] == expected
    assert [Card.of(kind, level) for kind, level, _ in expected] == list(DECK)


@pytest.mark.parametrize(("number", "level"), [(-1, 0), (40, 11)])
def test_there_is_no_other_card(number, level):
    with pytest.raises(ValueError, match="no card"):
        Card(number)
    with pytest.raises(ValueError, match="1 to 10"):
        Card.of(Kind.DIG, level)


def test_tokens_hand_sizes_and_discards_are_public_and_hands_are_not():
    table = Table(hands=["dig 1,dig 2", "fight 9"])
    table.state.colonies[0].tokens = (1, 2, 3)
    table.state.move_cards(0, cards("dig 1"), table.state.discard)
    view = table.game.view(1)
    assert view.hand == cards("fight 9")
    assert (view.colonies[0].tokens, view.colonies[0].hand_size) == ((1, 2, 3), 1)
    assert (view.discard, view.deck) == (cards("dig 1"), 37)


def next_draw(deck, discard):
    table = Table()
    table.state.deck = list(cards(deck))
    table.state.discard = list(cards(discard))
    return table, table.turn()


def test_the_discards_refill_the_deck_in_the_middle_of_a_draw():
    table, events = next_draw("fight 9", "dig 1,dig 2,dig 3")
    assert only(Shuffled, events) == [(3,)]
    assert table.hand(1) == cards("dig 1,dig 2,fight 9")
    assert (table.state.deck, table.state.discard) == (list(cards("dig 3")), [])


def test_the_discards_stay_put_until_a_card_is_needed():
    table, events = next_draw("dig 1,dig 2,dig 3", "fight 9")
    assert not only(Shuffled, events)
    assert (table.state.deck, table.state.discard) == ([], list(cards("fight 9")))


def test_a_draw_stops_short_when_both_piles_run_out():
    table, events = next_draw("dig 1", "dig 2")
    assert only(Drew, events) == [(1, 2, cards("dig 1,dig 2"))]
    table.turn(GOOD_LUCK)
    assert (table.hand(0), table.hand(1)) == ((), cards("dig 1,dig 2"))


def test_a_spectator_has_no_tokens():
    game = Game(2, Options(), seed_from(1))
    game.state.colonies[-1].tokens = (1, 2, 3)
    assert game.view(NOBODY).tokens == (0, 0, 0)
