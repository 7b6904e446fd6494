"""The Worker phase: drawing, trading and the hand limit."""

import pytest

from anthill.actions import Accept, Ask, Concede, Discard, Offer, Pass
from anthill.cards import Kind
from anthill.chance import seed_from
from anthill.events import Offered, Traded
from anthill.game import Game
from anthill.options import Options
from anthill.view import NOBODY, as_seen_by
from tests.support.arranged_game import GOOD_LUCK, Table, card, cards, corners, only

SEVEN = "dig 1,dig 2,dig 3,dig 4,dig 5,dig 6,dig 7"
GIFT = Offer(1, cards("dig 1"))
SWAP = Offer(1, cards("dig 1,dig 2"), Kind.FIGHT, 5)


@pytest.fixture
def market():
    return corners(3, hands=["dig 1,dig 2,dig 3", "breed 9,fight 4,fight 5,fight 6", "fight 9"])


def test_a_turn_opens_with_three_cards_for_its_player_alone():
    state = Game(3, Options(), seed_from(0), first=1).state
    assert [len(colony.hand) for colony in state.colonies] == [0, 3, 0]
    assert len(state.deck) == 37


def test_the_player_chooses_what_to_discard_down_to_seven():
    table = Table(hands=[SEVEN + ",fight 1,fight 2"])
    table.play(Discard(cards("fight 2,dig 1")))
    assert table.hand(0) == cards(SEVEN + ",fight 1")[1:]
    assert table.state.discard == list(cards("dig 1,fight 2"))


@pytest.mark.parametrize(
    ("discards", "reason"),
    [
        ("", "exactly 2"),
        ("dig 1", "exactly 2"),
        ("dig 1,dig 2,dig 3", "exactly 2"),
        ("dig 1,dig 1", "only one"),
        ("dig 1,breed 1", "do not hold"),
    ],
)
def test_the_discard_is_exactly_the_excess_from_ones_own_hand(discards, reason):
    Table(hands=[SEVEN + ",fight 1,fight 2"]).refuses(Discard(cards(discards)), reason)


def test_a_hand_of_seven_may_not_discard():
    Table(hands=[SEVEN]).refuses(Discard(cards("dig 1")), "more than 7")


def test_cards_drawn_after_the_worker_phase_escape_the_limit():
    table = Table({"a1": 1, "a2": 1}, {"h8": 1}, hands=[SEVEN], yard={"covered": "a1 a2"})
    table.turn(GOOD_LUCK)
    assert len(table.hand(0)) == 10
    table.turn()
    assert (len(table.hand(0)), table.game.view(0).excess) == (13, 6)


def test_trading_comes_before_the_discard_and_may_overfill_a_rival():
    table = Table(hands=[SEVEN + ",dig 8,dig 9", SEVEN.replace("dig", "breed")])
    table.play(Offer(1, table.hand(0)), Accept())
    assert (len(table.hand(0)), len(table.hand(1))) == (0, 16)
    table.play(Discard())
    assert table.game.view(1).excess == 12


def test_an_accepted_gift_changes_hands(market):
    market.play(GIFT)
    assert market.waiting == (1, Ask.TRADE)
    market.play(Accept())
    assert market.hand(0) == cards("dig 2,dig 3")
    assert market.hand(1) == cards("dig 1,breed 9,fight 4,fight 5,fight 6")
    assert market.waiting == (0, Ask.WORK)


def test_a_gift_takes_no_payment(market):
    market.play(GIFT)
    market.refuses(Accept(card("fight 5")), "gift")


@pytest.mark.parametrize("payment", ["fight 5", "fight 6"])
def test_a_swap_is_paid_with_the_named_kind_at_the_named_level_or_higher(market, payment):
    before = set(market.hand(1))
    market.play(SWAP, Accept(card(payment)))
    assert market.hand(0) == cards(f"dig 3,{payment}")
    assert set(market.hand(1)) == before - {card(payment)} | set(SWAP.cards)


def test_the_first_card_of_the_deck_can_be_asked_for_and_paid():
    table = Table(hands=["dig 1", "forage 1"])  # its kind and its number are both 0
    table.play(Offer(1, cards("dig 1"), Kind.FORAGE, 1))
    table.refuses(Accept(), "Forage")
    table.play(Accept(card("forage 1")))
    assert (table.hand(0), table.hand(1)) == (cards("forage 1"), cards("dig 1"))


@pytest.mark.parametrize(
    ("payment", "reason"),
    [("", "level 5"), ("fight 4", "level 5"), ("breed 9", "Fight"), ("fight 9", "do not hold")],
)
def test_a_swap_takes_no_other_payment(market, payment, reason):
    market.play(SWAP)
    market.refuses(Accept(*cards(payment)), reason)


@pytest.mark.parametrize("offer", [GIFT, SWAP])
def test_a_declined_offer_moves_no_cards(market, offer):
    before = market.hand(0), market.hand(1)
    market.play(offer, Pass())
    assert (market.hand(0), market.hand(1)) == before
    assert market.waiting == (0, Ask.WORK)


@pytest.mark.parametrize(
    ("offer", "reason"),
    [
        (Offer(0, cards("dig 1")), "rival"),
        (Offer(3, cards("dig 1")), "rival"),
        (Offer(-1, cards("dig 1")), "rival"),
        (Offer(1, ()), "at least one"),
        (Offer(1, (), Kind.FIGHT), "at least one"),
        (Offer(1, cards("dig 9")), "do not hold"),
        (Offer(1, cards("dig 1,dig 1")), "only one"),
        (Offer(1, cards("dig 1"), Kind.FIGHT, 0), "1 to 10"),
        (Offer(1, cards("dig 1"), Kind.FIGHT, 11), "1 to 10"),
        (Offer(1, cards("dig 1"), 4), "kind"),
    ],
)
def test_an_offer_needs_a_rival_held_cards_and_a_possible_price(market, offer, reason):
    market.refuses(offer, reason)


def test_a_dead_colony_does_not_trade(market):
    market.play(GIFT, Concede())
    market.refuses(GIFT, "still in the game")


def test_each_turn_allows_three_offers_whatever_their_fate(market):
    market.play(SWAP, Pass(), GIFT, Accept(), Offer(2, cards("dig 2")), Pass())
    assert market.game.view(0).offers_left == 0
    market.refuses(Offer(2, cards("dig 3")), "Three offers")
    market.turn()
    assert market.game.view(1).offers_left == 3


def test_there_is_no_trading_after_the_worker_phase(market):
    market.roll()
    market.refuses(GIFT, "not possible")


def test_outsiders_see_only_the_size_of_a_trade(market):
    (offered,) = only(Offered, market.play(SWAP))
    assert [market.game.view(seat).offer for seat in (0, 1, 2, NOBODY)] == [SWAP, SWAP, None, None]
    (traded,) = only(Traded, market.play(Accept(card("fight 6"))))
    assert as_seen_by(offered, {2}) == (0, 1, None)
    assert as_seen_by(traded, {2}) == (0, 1, 2, 1, None)
    for seats in ({0}, {1}, {1, 2}):
        assert as_seen_by(offered, seats).offer == SWAP
        assert as_seen_by(traded, seats).payment == card("fight 6")
