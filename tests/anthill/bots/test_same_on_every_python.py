"""Python 3.12 changed how `sum` rounds floats, and a last digit can change a seeded move."""

import builtins

import pytest

from anthill import Card, Kind, Options, play
from anthill.bots import LEVELS
from anthill.bots.judgement import hand_worth


@pytest.mark.parametrize("level", [level for level in LEVELS if level != "expert"])
def test_seeded_play_gives_no_float_to_sum(level, monkeypatch):
    usual = sum

    def whole_numbers_only(numbers, start=0):
        total = usual(numbers, start)
        assert not isinstance(total, float), "use `add_up`"
        return total

    options = Options(rounds=18, march=True, long_fights=True, grace=True)
    with monkeypatch.context() as patch:
        patch.setattr(builtins, "sum", whole_numbers_only)
        for players in (2, 4):
            play([level] * players, options, seed=players)
        play([level] * 2, Options().with_preset("blitz", 2))
        play([level, "random"], options)  # which makes offers


def test_a_hand_is_worth_what_python_3_11_made_it():
    hand = [Card.of(Kind.FORAGE, level) for level in (1, 2, 3, 4)]
    assert hand_worth(hand) == 14.496875000000003  # a newer `sum` ends it with a 1
