"""Check the review's chances against results: `python -m tests.tools.calibration [GAMES] [LEVEL]`.

It plays unseen games, and sorts every seat's chance after every turn into tenths.
"""

import sys
from collections import Counter

from anthill.review import course
from tests.tools.games import add_up, map_seeds, number_argument, print_row, recorded

TABLES = [(2, "duel"), (2, "fair"), (2, "blitz"), (4, "fair"), (4, "blitz")]


def tally(level, players, preset, seed):
    """For each tenth, count one game's positions, the chances given to them, and their wins."""
    new_game, actions = recorded([level] * players, seed, preset)
    *turns, last_turn = course.review_turns(new_game, actions)
    counts = Counter()
    for turn in turns:
        for chance, won in zip(turn.after, last_turn.after, strict=True):
            tenth = min(9, int(chance * 10))
            counts[tenth, "positions"] += 1
            counts[tenth, "given"] += chance
            counts[tenth, "won"] += won
    return counts


def main(games, level):
    columns = []
    for players, preset in TABLES:
        columns.append(add_up(map_seeds(tally, games * 2 // players, level, players, preset)))
    for tenth in range(10):
        cells = []
        for counts in columns:
            given = counts[tenth, "given"] / counts[tenth, "positions"]
            won = counts[tenth, "won"] / counts[tenth, "positions"]
            cells.append(f"{given:.0%}, {won:.0%}")
        print_row(f"{10 * tenth} to {10 * tenth + 10}%", *cells)


if __name__ == "__main__":
    main(games=number_argument(1000), level=sys.argv[2] if len(sys.argv) > 2 else "expert")
