"""Typed moves, and the examples of them that plain mode gives."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill import Attack, Card, Discard, IllegalActionError, Kind, March, Meld, Offer, Pass
from anthill.actions import Accept, Ask, Defend
from anthill.board import parse_square
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options
from tests.support.positions import decisions
from tui.plain.examples import example_commands
from tui.plain.parser import MOVE_VERBS, USAGE, parse_move

NAMES = ["me", "Sam 2", "Sam"]
FORAGE_3 = Card.of(Kind.FORAGE, 3)
DIG_7 = Card.of(Kind.DIG, 7)
BREED_8 = Card.of(Kind.BREED, 8)
FIGHT_2 = Card.of(Kind.FIGHT, 2)
FIGHT_5 = Card.of(Kind.FIGHT, 5)
MELD_CARDS = (FORAGE_3, DIG_7, BREED_8)
A1 = parse_square("a1")
A2 = parse_square("a2")
B1 = parse_square("b1")


def game_asking(ask):
    """A game in which seat 0, on a1, holds the five cards above and has an enemy on b1."""
    game = Game(3, Options(march=True), seed_from(3), 0)
    state = game.state
    state.add_ants(1, B1, 4)
    state.colonies[0].hand = [*MELD_CARDS, FIGHT_2, FIGHT_5]
    state.colonies[0].tokens = (2, 0, 0)
    state.ask = ask
    return game


@pytest.mark.parametrize(
    ("ask", "typed", "meant"),
    [
        (Ask.WORK, "", Discard()),
        (Ask.WORK, "  DISCARD dig7,  Cookie", Discard((DIG_7, FORAGE_3))),
        (Ask.WORK, "trade sam 2 dig 7 for Fight 6", Offer(1, (DIG_7,), Kind.FIGHT, 6)),
        (Ask.WORK, "trade gold fight 2 5 for breed", Offer(2, (FIGHT_2, FIGHT_5), Kind.BREED)),
        (Ask.WORK, "discard Fight 2, 5 and Workers 7", Discard((FIGHT_2, FIGHT_5, DIG_7))),
        (Ask.WORK, "give Gold fight 2", Offer(2, (FIGHT_2,))),
        (Ask.FIGHT, "attack B1", Attack(A1, B1, FIGHT_5)),
        (Ask.FIGHT, "attack b1 from a1 with 2", Attack(A1, B1, FIGHT_2)),
        (Ask.FIGHT, "No", Pass()),
        (Ask.FIGHT, "march a1 a2", March(FIGHT_2, ((A1, A2),))),
        (Ask.DEFEND, "defend5", Defend(FIGHT_5)),
        (Ask.CALL, "", Pass()),
        (Ask.CALL, "y", Accept()),
        (Ask.NEST, "meld on a2", Meld(MELD_CARDS, (2, 0, 0), ((A2, 5),))),
        (
            Ask.NEST,
            "meld 3 7 8 tokens 0 0 0 on a2 2, a1",
            Meld(MELD_CARDS, (0, 0, 0), ((A1, 1), (A2, 2))),
        ),
    ],
)
def test_typed_moves_forgive_case_and_spacing(ask, typed, meant):
    view = game_asking(ask).view(0)
    assert parse_move(typed, view, NAMES) == meant


@pytest.mark.parametrize(
    ("ask", "typed", "unknown"),
    [
        (Ask.FIGHT, "attack nobody", "nobody"),
        (Ask.FIGHT, "attack b1?", "?"),
        (Ask.FIGHT, "attack b9", "b9"),
        (Ask.FIGHT, "no idea", "idea"),
        (Ask.DEFEND, "defend later", "later"),
        (Ask.CALL, "yes but no", "but no"),
        (Ask.WORK, "ok wait", "wait"),
        (Ask.WORK, "discard dig 7 brede 8", "brede 8"),
        (Ask.WORK, "trade sam dig 7 for fight 5 6", "6"),
        (Ask.NEST, "meld on a2 not b1", "not"),
    ],
)
def test_a_line_that_is_not_understood_whole_does_nothing(ask, typed, unknown):
    view = game_asking(ask).view(0)
    with pytest.raises(IllegalActionError, match=re.escape(f'understand "{unknown}"')):
        parse_move(typed, view, NAMES)


USAGE_WORDS = " ".join(USAGE.values()).split()
WORDS = [*MOVE_VERBS, *USAGE_WORDS, "sam", "0", "11", "9" * 30, "²", "İ"]


@given(st.sampled_from([Ask.WORK, Ask.FIGHT, Ask.NEST]), st.lists(st.sampled_from(WORDS)))
def test_any_line_is_played_or_refused_with_a_sentence(ask, words):
    game = game_asking(ask)
    try:
        game.apply(parse_move(" ".join(words), game.view(0), NAMES))
    except IllegalActionError as refusal:
        assert str(refusal)[0].isalnum()
        assert game.state.ask is ask


def test_every_example_works_as_typed():
    for game, view in decisions(1):
        for line in example_commands(view, NAMES).split("; "):
            if not line.startswith(("mute", "odds")):
                game.copy().apply(parse_move(line, view, NAMES))
