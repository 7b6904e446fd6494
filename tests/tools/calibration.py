"""Are the review's chances honest? `python -m tests.tools.calibration [GAMES] [LEVEL]`.

It plays unseen games, and sorts every seat's chance after every turn into tenths.
"""

import sys
from collections import Counter

from anthill.review import course
from tests.tools.games import each_seed, print_row, recorded


def tally(level, players, preset, seed):
    *turns, last = course.turns(*recorded([level] * players, seed, preset))
    counts = Counter()
    for turn in turns:
        for chance, won in zip(turn.after, last.after, strict=True):
            tenth = min(9, int(chance * 10))
            counts.update({(tenth, "positions"): 1, (tenth, "given"): chance, (tenth, "won"): won})
    return counts


if __name__ == "__main__":
    games, level = int(sys.argv[1]) if sys.argv[1:] else 1000, "".join(sys.argv[2:]) or "expert"
    totals = [
        sum(each_seed(tally, games * 2 // players, level, players, preset), Counter())
        for players in (2, 4)
        for preset in ("fair", "blitz")
    ]
    for tenth in range(10):
        cells = (
            ", ".join(f"{t[tenth, what] / t[tenth, 'positions']:.0%}" for what in ("given", "won"))
            for t in totals
        )
        print_row(f"{10 * tenth} to {10 * tenth + 10}%", *cells)
