"""Check the review's mistakes by playing them out: `python -m tests.tools.coaching`.

It reviews unseen games between `normal`, as a stand-in for a learner, and `hard`. Each mistake is
then played out from both moves, with the same dice. Last, it rates the levels by their losses.
"""

from collections import Counter
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

from anthill import Attack, Game, Offer
from anthill.bots.proposals import propose
from anthill.review.course import Cause, review_turns
from anthill.review.turning_points import turning_points
from anthill.review.verdicts import Verdict, playout_win_rate, verdict
from anthill.timeline import Timeline
from tests.tools.games import add_up, map_seeds, print_row, recorded
from tui.text import reasons
from tui.text.review import differences

NAMES = ("ann", "bob")
LEVELS = ("random", "easy", "normal", "hard", "expert")
MAX_MISTAKES = 200  # to play out
MAX_ATTACKS = 50
PLAY_OUTS = 200  # of each mistake
BATCHES = 50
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


def count_reasons(judged):
    """Count what kind of reason the review gives for a mistake."""
    found = differences(judged, NAMES)
    # A reason is worthless if it would also be given with the two moves swapped.
    swapped = judged._replace(played=judged.better, better=judged.played)
    if judged.trade:
        swapped = swapped._replace(trade=judged.trade[::-1])
    fits_both = reasons.reason(found) == reasons.reason(differences(swapped, NAMES))
    return {
        "mistakes": 1,
        "with a difference": int(bool(found)),
        "fitting both": int(bool(found) and fits_both),
        "with a slight one": int(bool(found) and found[0].is_slight),
    }


def review_game(preset, seed):
    """Review one game. Return counts of what the review says, and the mistakes that it finds."""
    new_game, actions = recorded(("normal", "hard"), seed, preset)
    timeline = Timeline(new_game(), actions)
    verdicts = judge_decisions(timeline, seats=(0, 1))
    counts = Counter()
    for point in turning_points(list(review_turns(new_game, actions)), timeline, verdicts.get):
        game = timeline.game_at(point.position)
        is_good = point.cause is Cause.GOOD_MOVE
        was_proposed = is_good and actions[point.position] == propose(game.view(game.asked))
        counts["turning points"] += 1
        counts["good moves"] += is_good
        counts["as proposed"] += was_proposed
    mistakes = []
    for position, judged in verdicts.items():
        if judged and judged.is_mistake:
            counts.update(count_reasons(judged))
            length = 2 if isinstance(judged.played, Offer) else 1
            moves = actions[position : position + length]
            mistakes.append(Mistake(timeline.game_at(position), judged, moves))
    return counts, mistakes


def measure_cost(mistakes, play_outs, seed):
    """Return the points that one of the mistakes was said to cost, and those that it does cost."""
    game, judged, moves = mistakes[seed % len(mistakes)]
    rng = Random(seed)
    gains = []
    for _ in range(play_outs):
        # Only a trade is judged on the real hands.
        deal = game if judged.trade else Game.from_view(judged.view, rng)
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
    """Print what the reviews of many games say, and what their mistakes really cost."""
    reviews = map_seeds(review_game, games, preset)
    total = add_up(counts for counts, _ in reviews)
    print_row(preset, *(f"{count} {label}" for label, count in total.items()))
    mistakes = [mistake for _, found in reviews for mistake in found]
    attacks = [mistake for mistake in mistakes if isinstance(mistake.judged.played, Attack)]
    print_costs(preset, "Mistakes", mistakes[:MAX_MISTAKES], play_outs)
    print_costs(preset, "Attacks", attacks[:MAX_ATTACKS], play_outs)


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
    # Mistaken attacks are rare under `blitz`, so it takes more games to find enough.
    for preset, games in (("fair", 250), ("blitz", 1200)):
        check_mistakes(preset, games, PLAY_OUTS)
        check_ratings(preset, GAMES_PER_BATCH * BATCHES)
