"""Routs and seats, among `normal` bots: `python -m tests.tools.fairness [GAMES]`."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from anthill import Game, Options, advise

FIRST_SEED = 3 * 10**9


def outcome(players, even_yard, seed):
    game = Game(players, Options(even_yard=even_yard).with_preset("quick", players), seed)
    while game.asked is not None:
        game.apply(advise(game.view(game.asked)))
    *_, second, first = sorted(colony.held.bit_count() for colony in game.state.colonies)
    return Counter(
        {"routs": first >= 2 * second, **dict.fromkeys(game.winners, 1 / len(game.winners))}
    )


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    with ProcessPoolExecutor() as pool:
        for players, even in ((2, False), (2, True), (3, True), (4, True)):
            seeds = range(FIRST_SEED, FIRST_SEED + games)
            total = sum(pool.map(partial(outcome, players, even), seeds, chunksize=50), Counter())
            wins = ", ".join(f"{total[seat] / games:.1%}" for seat in range(players))
            yard = "`even-yard`" if even else "As published"
            print(f"| {yard} | {players} | {total['routs'] / games:.1%} | {wins} |")
