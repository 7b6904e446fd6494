"""The evaluator: a small network that was learnt by self-play.

Its weights and inputs are whole numbers. They are multiplied as floats, which is fast, and exact
below 2**53 in any order of summing. So a seeded game repeats on every machine.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from anthill.bots.expert.features import Describer, cards_of
from anthill.cards import DECK
from anthill.state import Phase
from anthill.view import View

ONE = 1 << 12  # weights and activations count in these parts
WEIGHTS = files(__package__) / "weights.json"
Array = NDArray[np.float64]
# The tops of these stand for usual hands. They are fixed, so that the chances do not jitter.
_DECKS = [Random(number).sample(DECK, len(DECK)) for number in range(12)]


class Opinion(NamedTuple):
    """A seat's log-odds of winning, in two parts."""

    board: float  # with a usual hand
    hand: float  # what its own hand adds


@dataclass
class Network:
    """It has two outputs, both as log-odds: a *score* for the final lead in squares, which guides
    play even in a game that is won or lost, and the chance of winning."""

    layers: list[tuple[Array, Array]]  # each one's weights and biases
    trust: dict[int, list[float]]  # for `shares`, by the number of living colonies

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        layers = [(np.array(w, float), np.array(b, float)) for w, b in stored["layers"]]
        return cls(layers, {int(alive): value for alive, value in stored["trust"].items()})

    def outputs(self, rows: Sequence[bytes]) -> Array:
        values = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1).astype(float)
        weights, biases = self.layers[0]
        values = values @ weights + biases
        for weights, biases in self.layers[1:]:
            values = np.floor(np.maximum(values, 0) @ weights / ONE) + biases
        return np.asarray(values / ONE)

    def scores(self, rows: Sequence[bytes]) -> list[float]:
        scores: list[float] = self.outputs(rows)[:, 0].tolist()
        return scores

    def opinions(self, views: Sequence[View], phase: Phase) -> list[Opinion]:
        rows = []
        for view in views:
            describer, gone = Describer(view, phase), set(view.discard)
            board, size = describer.board_part(describer.stacks), len(view.hand)
            usual = ([card for card in deck if card not in gone][:size] for deck in _DECKS)
            for hand in (view.hand, *usual):
                rows.append(describer.row(board, cards_of(hand), view.tokens, view.melded))
        odds = self.outputs(rows)[:, 1].reshape(len(views), -1)
        return [Opinion(float(row[1:].mean()), float(row[0] - row[1:].mean())) for row in odds]

    def chances(self, views: Sequence[View], phase: Phase) -> list[float]:
        """Each seat's chance of winning as a phase ends, from every seat's own view of it."""
        if winners := views[0].winners:
            return [(view.seat in winners) / len(winners) for view in views]
        living = [view for view in views if view.colonies[view.seat].alive]
        each = iter(shares(self.opinions(living, phase), *self.trust[len(living)]))
        return [next(each) if view.colonies[view.seat].alive else 0.0 for view in views]


def shares(opinions: Sequence[Opinion], in_boards: float, in_hands: float) -> list[float]:
    """Chances that add up to one. Every seat sees the board, so that would count many times over
    if it were trusted as much as a hand, which only one seat sees."""
    odds = [in_boards * board + in_hands * hand for board, hand in opinions]
    weights = [math.exp(each - max(odds)) for each in odds]
    return [weight / sum(weights) for weight in weights]


@cache
def default_network() -> Network:
    return Network.from_json(json.loads(WEIGHTS.read_bytes()))
