"""The published probabilities, worked out exactly from what the engine does with each die."""

from collections import Counter
from fractions import Fraction
from itertools import product
from statistics import mean

import pytest

from anthill.cards import Kind
from anthill.chance import Chance
from anthill.events import Rolled, Struck
from anthill.options import Options
from anthill.phases import setup
from anthill.state import Colony, State
from tests.support.arranged_game import PESTICIDES, Dice, Table, only


class FirstFace(Dice):
    """One chosen d20, then ones: a Bar-B-Q neither rolls again, rains nor kills."""

    def roll(self, sides):
        return super().roll(sides) if self.script else 1


class Face:
    """What one face of the d20 does by itself."""

    def __init__(self, roll):
        table = Table()
        table.state.chance = FirstFace(roll)
        events = table.turn()
        self.rolls = len(only(Rolled, events)) - 1
        self.dry = table.state.rain is None
        struck = sum(len(event.squares) for event in only(Struck, events))
        self.misses = (63 / 64) ** struck


@pytest.fixture(scope="module")
def faces():
    return {roll: Face(roll) for roll in range(1, 21)}


def all_turn(faces, chance_of):
    """The chance that every roll of a turn passes a test: a fixed point, as Doubles recurse."""
    chance = 0
    for _ in range(50):
        chance = mean(chance_of(face) * chance**face.rolls for face in faces.values())
    return chance


def test_a_turn_averages_one_and_a_quarter_d20_rolls(faces):
    further = Fraction(sum(face.rolls for face in faces.values()), 20)
    assert 1 / (1 - further) == Fraction(5, 4)


def test_the_share_of_turns_with_rain(faces):
    assert round(1 - all_turn(faces, lambda face: face.dry), 5) == 0.18330


def test_the_chance_that_pesticides_find_a_square(faces):
    assert round(1 - faces[PESTICIDES].misses, 5) == 0.14571


def test_the_chance_that_a_stack_dies_to_one_turns_events(faces):
    assert round(1 - all_turn(faces, lambda face: face.misses), 6) == 0.012018


class Picks(Chance):
    """Answers `below` from a list, and notes each bound."""

    def __init__(self, picks):
        self.picks = iter(picks)
        self.bounds = []

    def below(self, bound):
        self.bounds.append(bound)
        return next(self.picks)


def test_a_random_square_is_a_d8_for_the_column_then_a_d8_for_the_row():
    for square, (row, column) in enumerate(product(range(8), repeat=2)):
        dice = Picks([column, row])
        assert (dice.square(), dice.bounds) == (square, [8, 8])


def test_the_chance_that_an_opening_hand_is_a_meld():
    hands = Counter()
    options = Options()
    for picks in product(range(40), range(39), range(38)):
        state = State(options, Picks(picks), [Colony()])
        state.draw(0, 3)
        hands[tuple(state.colonies[0].hand)] += 1
    assert state.chance.bounds == [40, 39, 38]
    assert set(hands.values()) == {6}
    meld = [Kind.FORAGE, Kind.DIG, Kind.BREED]
    melds = sum([card.kind for card in hand] == meld for hand in hands)
    assert round(melds / len(hands), 5) == 0.10121


class Counts(Chance):
    """Real squares, but chosen dice for how many."""

    def __init__(self, rolls):
        super().__init__(bytes(rolls))
        self.rolls = list(rolls)

    def roll(self, sides):
        assert sides == 6
        return self.rolls.pop(0)


def test_a_yard_averages_seven_slabs_and_three_and_a_half_of_each_spot():
    yards = []
    for a, b in product(range(1, 7), repeat=2):
        state = State(Options(), Counts([a, a, b, b, 7 - a]), [Colony(), Colony()])
        setup.begin(state, 0)
        yards.append([layer.bit_count() for layer in state.yard])
        assert (yards[-1], state.chance.rolls) == ([a, a + b, b, 7 - a], [])
    assert [mean(counts) for counts in zip(*yards, strict=True)] == [3.5, 7, 3.5, 3.5]
