"""The neural network that evaluates positions for `expert`. It was trained by self-play.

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

from anthill.bots.expert.features import PositionEncoder, card_mask
from anthill.cards import DECK, Card
from anthill.state import Phase
from anthill.view import View

ONE = 1 << 12  # weights and activations are fixed-point numbers, in which this stands for 1
WEIGHTS = files(__package__) / "weights.json"
Array = NDArray[np.float64]
# `_typical_hands` deals from these. The seeds are fixed, so the chances are repeatable.
_SHUFFLED_DECKS = [Random(number).sample(DECK, len(DECK)) for number in range(12)]


class Opinion(NamedTuple):
    """The network's log-odds that a seat wins, judged from that seat's view, in two parts."""

    board: float  # the log-odds if the seat held a typical hand of the same size
    hand: float  # what the seat's actual hand adds to `board`


@dataclass
class Network:
    """A fully connected network, with ReLU between its layers.

    It has two outputs, both as log-odds. The *score* predicts the final lead in squares, which
    guides play even in a game that is already won or lost. The other is the chance of winning.
    """

    layers: list[tuple[Array, Array]]  # each layer's weights and biases
    # Maps the number of living colonies to the two factors by which `Opinion.board` and
    # `Opinion.hand` are multiplied, when the seats' opinions are combined into chances.
    trust: dict[int, list[float]]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Build a network from the parsed contents of weights.json."""
        layers = []
        for weights, biases in stored["layers"]:
            layers.append((np.array(weights, float), np.array(biases, float)))
        trust = {int(living): factors for living, factors in stored["trust"].items()}
        return cls(layers, trust)

    def outputs(self, rows: Sequence[bytes]) -> Array:
        """Return an array with a line for each encoded position: its score and its win log-odds."""
        inputs = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
        weights, biases = self.layers[0]
        values = inputs.astype(float) @ weights + biases
        for weights, biases in self.layers[1:]:
            values = np.floor(np.maximum(values, 0) @ weights / ONE) + biases
        return np.asarray(values / ONE)

    def scores(self, rows: Sequence[bytes]) -> list[float]:
        """Return the score of each encoded position."""
        scores: list[float] = self.outputs(rows)[:, 0].tolist()
        return scores

    def win_log_odds(self, rows: Sequence[bytes]) -> Array:
        """Return the log-odds of winning from each encoded position."""
        return self.outputs(rows)[:, 1]

    def opinions(self, views: Sequence[View], phase: Phase) -> list[Opinion]:
        """Return each seat's opinion of its own chance, from its view at the end of `phase`."""
        rows = []
        for view in views:
            encoder = PositionEncoder(view, phase)
            board = encoder.encode_board(encoder.stacks)
            for hand in (view.hand, *_typical_hands(view)):
                rows.append(encoder.row(board, card_mask(hand), view.tokens, view.melded))
        opinions = []
        for log_odds in self.win_log_odds(rows).reshape(len(views), -1):
            actual = log_odds[0]
            typical = log_odds[1:].mean()
            opinions.append(Opinion(board=float(typical), hand=float(actual - typical)))
        return opinions

    def chances(self, views: Sequence[View], phase: Phase) -> list[float]:
        """Return each seat's chance of winning at the end of `phase`, given every seat's view."""
        winners = views[0].winners
        if winners:
            return [(view.seat in winners) / len(winners) for view in views]
        living = [view for view in views if view.colonies[view.seat].alive]
        board_trust, hand_trust = self.trust[len(living)]
        chances = _combine_opinions(self.opinions(living, phase), board_trust, hand_trust)
        by_seat = {view.seat: chance for view, chance in zip(living, chances, strict=True)}
        return [by_seat.get(view.seat, 0.0) for view in views]


def _typical_hands(view: View) -> list[list[Card]]:
    """Return a sample of hands of the same size as the seat's, from the undiscarded cards."""
    discarded = set(view.discard)
    hands = []
    for deck in _SHUFFLED_DECKS:
        in_play = [card for card in deck if card not in discarded]
        hands.append(in_play[: len(view.hand)])
    return hands


def _combine_opinions(
    opinions: Sequence[Opinion], board_trust: float, hand_trust: float
) -> list[float]:
    """Turn the seats' opinions into chances that add up to one, by a softmax.

    The two parts of an opinion have separate factors. Every seat's opinion reflects the same
    board, but only its own hand, so with equal factors the board would count several times over.
    """
    log_odds = [board_trust * opinion.board + hand_trust * opinion.hand for opinion in opinions]
    highest = max(log_odds)
    weights = [math.exp(value - highest) for value in log_odds]
    total = sum(weights)
    return [weight / total for weight in weights]


@cache
def default_network() -> Network:
    """Return the trained network that ships with the game."""
    return Network.from_json(json.loads(WEIGHTS.read_bytes()))
