"""Is the review true? `python -m tests.tools.coaching`.

It reviews unseen games between `normal`, as a stand-in for a learner, and `hard`. Each mistake is
then played out from both moves, with the same dice. Last, it rates the levels by their losses.
"""

from collections import Counter
from random import Random
from statistics import fmean, quantiles

from anthill import Attack, Game, Offer
from anthill.bots.proposals import propose
from anthill.review.course import Cause, turns
from anthill.review.turning_points import turning_points
from anthill.review.verdicts import played_out, verdict
from anthill.timeline import Timeline
from tests.tools.games import each_seed, print_row, recorded
from tui.text import reasons
from tui.text.review import differences

NAMES, LEVELS = ("ann", "bob"), ("random", "easy", "normal", "hard", "expert")
MISTAKES, ATTACKS, PLAY_OUTS, BATCHES = 200, 50, 200, 50


def judged(timeline, seats):
    actions = timeline.actions
    return {
        n: verdict(timeline.game_at(n), *actions[n : n + 2])
        for n in range(len(actions))
        if timeline.asked[n] in seats
    }


def reviewed(preset, seed):
    """Counts, and the mistakes with their games."""
    new_game, actions = recorded(("normal", "hard"), seed, preset)
    timeline, counts, mistakes = Timeline(new_game(), actions), Counter(), []
    verdicts = judged(timeline, (0, 1))
    for point in turning_points(list(turns(new_game, actions)), timeline, verdicts.get):
        game, is_good = timeline.game_at(point.position), point.cause is Cause.GOOD_MOVE
        routine = is_good and actions[point.position] == propose(game.view(game.asked))
        counts.update({"turning points": 1, "good moves": +is_good, "as proposed": +routine})
    for position, found in verdicts.items():
        if found and found.is_mistake:
            why = differences(found, NAMES)
            swapped = found._replace(played=found.better, better=found.played)
            other = differences(swapped._replace(trade=found.trade and found.trade[::-1]), NAMES)
            same = bool(why) and reasons.reason(why) == reasons.reason(other)
            counts.update({"mistakes": 1, "with a difference": +bool(why), "fitting both": +same})
            counts["with a slight one"] += bool(why) and why[0].is_slight
            moves = actions[position : position + 1 + isinstance(found.played, Offer)]
            mistakes.append((timeline.game_at(position), found, moves))
    return counts, mistakes


def measured(mistakes, play_outs, seed):
    """The points that a mistake really costs. Only a trade is judged on the real hands."""
    game, found, moves = mistakes[seed % len(mistakes)]
    rng, gains = Random(seed), []
    for _ in range(play_outs):
        deal = game if found.trade else Game.from_view(found.view, rng)
        dice = [rng.getrandbits(64)]
        gains.append(played_out(deal, [found.better], dice) - played_out(deal, moves, dice))
    return found.points, 100 * fmean(gains)


def loss(level, preset, seed):
    new_game, actions = recorded((level, "normal"), seed, preset)
    timeline = Timeline(new_game(), actions)
    losses = [found.loss for found in judged(timeline, (0,)).values() if found]
    return sum(losses) / timeline.turns[-1][0]


def check_mistakes(preset, games, play_outs):
    results = each_seed(reviewed, games, preset)
    total = Counter()
    for counts, _ in results:
        total.update(counts)
    print_row(preset, *(f"{count} {what}" for what, count in total.items()))
    mistakes = [mistake for _, each in results for mistake in each]
    attacks = [mistake for mistake in mistakes if isinstance(mistake[1].played, Attack)]
    for name, some in (("Mistakes", mistakes[:MISTAKES]), ("Attacks", attacks[:ATTACKS])):
        pairs = each_seed(measured, len(some), some, play_outs)
        errors = [abs(claimed - real) for claimed, real in pairs]
        print_row(
            preset,
            f"{name} played out: {len(pairs)}",
            f"{fmean(real > 0 for _, real in pairs):.0%} really worse",
            "claimed {:.1f}, measured {:.1f}".format(*map(fmean, zip(*pairs, strict=True))),
            f"off by {fmean(errors):.1f}, and by {quantiles(errors, n=10)[-1]:.0f} one time in ten",
        )


def check_ratings(preset, games):
    # `hard` is slow, and is measured only for the scale in My games.
    losses = {n: each_seed(loss, games // (5 if n == "hard" else 1), n, preset) for n in LEVELS}
    print_row(preset, "Loss", *(f"{level} {fmean(each):.2f}" for level, each in losses.items()))
    rated = [losses[level] for level in LEVELS if level != "hard"]
    means = [[fmean(each[n : n + 10]) for each in rated] for n in range(0, games, 10)]
    in_order = sum(batch == sorted(batch, reverse=True) for batch in means)
    print_row(preset, f"Ten games put all but `hard` in order: {in_order} of {len(means)}")


if __name__ == "__main__":
    # Mistaken attacks are rare under `blitz`, so it takes more games to find enough.
    for preset, games in (("fair", 250), ("blitz", 1200)):
        check_mistakes(preset, games, PLAY_OUTS)
        check_ratings(preset, 10 * BATCHES)
