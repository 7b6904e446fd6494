"""Count routs and seats' wins among `normal` bots: `python -m tests.tools.fairness [GAMES]`."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from anthill import Game, Options, advise
from tests.tools.games import add_up, is_rout, number_argument, print_row

FIRST_SEED = 3 * 10**9


def outcome(players, even_yard, seed):
    """Play one game, and count whether it was a rout, and each seat's share of the win."""
    game = Game(players, Options(even_yard=even_yard).with_preset("quick", players), seed)
    while game.asked is not None:
        game.apply(advise(game.view(game.asked)))
    counts = Counter(routs=int(is_rout(game.state)))
    for seat in game.winners:
        counts[seat] = 1 / len(game.winners)
    return counts


def main(games):
    seeds = range(FIRST_SEED, FIRST_SEED + games)
    with ProcessPoolExecutor() as pool:
        for players, even_yard in ((2, False), (2, True), (3, True), (4, True)):
            total = add_up(pool.map(partial(outcome, players, even_yard), seeds, chunksize=50))
            wins = ", ".join(f"{total[seat] / games:.1%}" for seat in range(players))
            yard = "`even-yard`" if even_yard else "As published"
            print_row(yard, players, f"{total['routs'] / games:.1%}", wins)


if __name__ == "__main__":
    main(number_argument(1000))
