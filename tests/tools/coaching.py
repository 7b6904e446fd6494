"""Check the review's mistakes by playing them out: `python -m tests.tools.coaching [PRESET...]`.

It reviews unseen games between `normal`, as a stand-in for a learner, and `hard`. Each mistake is
then played out from both moves, with the same dice. Last, it rates the levels by their losses.
"""

import sys
from random import Random
from statistics import fmean, quantiles
from types import SimpleNamespace
from typing import NamedTuple

from anthill import Game, Offer
from anthill.review.analysis import GameAnalysis
from anthill.review.verdicts import Verdict, playout_win_rate, verdict
from anthill.timeline import Timeline
from tests.tools.games import map_seeds, print_row, recorded

LEVELS = ("random", "easy", "normal", "hard", "expert")
GAMES = 40  # to review
MAX_MISTAKES = 100  # to play out
PLAY_OUTS = 100  # of each mistake
BATCHES = {"duel": 10, "blitz": 50, "fair": 50}
GAMES_PER_BATCH = 10


class Mistake(NamedTuple):
    """A move that the review called a mistake, and the game as it stood before it."""

    game: Game
    judged: Verdict
    moves: list  # the move and, if it was an offer, the rival's answer


def judge_decisions(timeline, seats):
    """Return the verdict on each decision of these seats, by its position in the game."""
    verdicts = {}
    for position in range(len(timeline.actions)):
        if timeline.asked[position] in seats:
            move_and_reply = timeline.actions[position : position + 2]
            verdicts[position] = verdict(timeline.game_at(position), *move_and_reply)
    return verdicts


def review_game(preset, seed):
    """Review one game, and return the mistakes that it finds for both seats."""
    new_game, actions = recorded(("normal", "hard"), seed, preset)
    timeline = Timeline(new_game(), actions)
    played = SimpleNamespace(new_game=lambda on_phase: new_game(on_phase), stood_in=lambda _: False)
    analysis = GameAnalysis(played, timeline, start=0, seat=0)
    mistakes = []
    for seat in (0, 1):
        analysis.seat = seat
        list(analysis.analyse())
        for position, judged in analysis.mistakes.items():
            length = 2 if isinstance(judged.played, Offer) else 1
            moves = actions[position : position + length]
            mistakes.append(Mistake(timeline.game_at(position), judged, moves))
    return mistakes


def measure_cost(mistakes, play_outs, seed):
    """Return the points that one of the mistakes was said to cost, and those that it does cost."""
    game, judged, moves = mistakes[seed % len(mistakes)]
    rng = Random(seed)
    gains = []
    for _ in range(play_outs):
        # Only a trade is judged on the real hands.
        deal = game if judged.in_hindsight else Game.from_view(judged.view, rng)
        dice = [rng.getrandbits(64)]
        gains.append(
            playout_win_rate(deal, [judged.better], dice) - playout_win_rate(deal, moves, dice)
        )
    return judged.points, 100 * fmean(gains)


def loss_per_round(level, preset, seed):
    """Return the squares that the review says a level loses each round, in one game."""
    new_game, actions = recorded((level, "normal"), seed, preset)
    timeline = Timeline(new_game(), actions)
    verdicts = judge_decisions(timeline, seats=(0,)).values()
    rounds = timeline.turns[-1][0]
    return sum(judged.loss for judged in verdicts if judged) / rounds


def print_costs(preset, label, mistakes, play_outs):
    """Print how the claimed costs of these mistakes compare with the measured ones."""
    costs = map_seeds(measure_cost, len(mistakes), mistakes, play_outs)
    claimed, measured = zip(*costs, strict=True)
    errors = [abs(claim - real) for claim, real in costs]
    print_row(
        preset,
        f"{label} played out: {len(costs)}",
        f"{fmean(cost > 0 for cost in measured):.0%} really worse",
        f"claimed {fmean(claimed):.1f}, measured {fmean(measured):.1f}",
        f"off by {fmean(errors):.1f}, and by {quantiles(errors, n=10)[-1]:.0f} one time in ten",
    )


def check_mistakes(preset, games, play_outs):
    """Print what the mistakes in the reviews of many games really cost."""
    mistakes = [mistake for found in map_seeds(review_game, games, preset) for mistake in found]
    print_costs(preset, "Mistakes", mistakes[:MAX_MISTAKES], play_outs)


def check_ratings(preset, games):
    """Print each level's mean loss, and how often a batch of games ranks the levels rightly."""
    losses = {}
    for level in LEVELS:
        # `hard` is slow, and is measured only for the scale in My games.
        count = games // 5 if level == "hard" else games
        losses[level] = map_seeds(loss_per_round, count, level, preset)
    print_row(preset, "Loss", *(f"{level} {fmean(losses[level]):.2f}" for level in LEVELS))

    starts = range(0, games, GAMES_PER_BATCH)
    in_order = 0
    for start in starts:
        batch = slice(start, start + GAMES_PER_BATCH)
        means = [fmean(losses[level][batch]) for level in LEVELS if level != "hard"]
        in_order += means == sorted(means, reverse=True)
    print_row(preset, f"Ten games put all but `hard` in order: {in_order} of {len(starts)}")


if __name__ == "__main__":
    for preset in sys.argv[1:] or BATCHES:
        check_mistakes(preset, GAMES, PLAY_OUTS)
        check_ratings(preset, GAMES_PER_BATCH * BATCHES[preset])
