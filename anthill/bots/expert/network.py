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
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from anthill.bots.expert.features import describe
from anthill.state import Phase
from anthill.view import View

ONE = 1 << 12  # weights and activations count in these parts
WEIGHTS = files(__package__) / "weights.json"
Array = NDArray[np.float64]


@dataclass
class Network:
    """It has two outputs, both as log-odds: a *score* for the final lead in squares, which guides
    play even in a game that is won or lost, and the chance of winning."""

    layers: list[tuple[Array, Array]]  # each one's weights and biases
    sharpness: dict[int, float]  # by the number of living colonies; it calibrates the chances

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        layers = [(np.array(w, float), np.array(b, float)) for w, b in stored["layers"]]
        return cls(layers, {int(alive): value for alive, value in stored["sharpness"].items()})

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

    def chances(self, views: Sequence[View], phase: Phase) -> list[float]:
        """Each seat's chance of winning as a phase ends, from every seat's own view of it."""
        if winners := views[0].winners:
            return [(view.seat in winners) / len(winners) for view in views]
        living = [view for view in views if view.colonies[view.seat].alive]
        odds = self.outputs([describe(view, phase) for view in living])[:, 1].tolist()
        found = dict(
            zip((v.seat for v in living), shares(odds, self.sharpness[len(odds)]), strict=True)
        )
        return [found.get(view.seat, 0.0) for view in views]


def shares(log_odds: Sequence[float], sharpness: float) -> list[float]:
    """Each seat's own estimate, made into chances that add up to one."""
    weights = [math.exp(sharpness * (odds - max(log_odds))) for odds in log_odds]
    return [weight / sum(weights) for weight in weights]


@cache
def shipped() -> Network:
    return Network.from_json(json.loads(WEIGHTS.read_bytes()))
