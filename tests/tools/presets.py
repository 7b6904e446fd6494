"""Compare how the presets play: `python -m tests.tools.presets [GAMES] [PRESET...]`."""

import sys
from collections import Counter
from itertools import pairwise
from math import inf
from statistics import median

from anthill.events import Attacked, Hatched, MovedIn, TurnBegan
from anthill.options import presets_for
from anthill.state import Phase
from tests.tools.games import add_up, is_rout, map_seeds, number_argument, print_row, recorded

PRESETS = sys.argv[2:] or ["fair", "blitz", "duel"]


def count_turns(events):
    """Return the number of turns, and the number of those with no attack and no hatching."""
    is_idle = []
    for event in events:
        if isinstance(event, TurnBegan):
            is_idle.append(True)
        elif isinstance(event, Attacked | Hatched):
            is_idle[-1] = False
    return len(is_idle), sum(is_idle)


def round_of_first_attack(events):
    """Return the round of a game's first attack, or infinity if it had none."""
    for event in events:
        if isinstance(event, TurnBegan):
            round_ = event.round
        elif isinstance(event, Attacked):
            return round_
    return inf


def measure_game(levels, preset, seed):
    """Play one game, and count what happened. The first level takes each seat in turn.

    The counter's numeric keys are places in the turn order, with their shares of the win.
    """
    players = len(levels)
    squares_by_round = {}

    def note_squares(state):
        if state.phase is Phase.SCOUT:
            squares_by_round[state.round] = [colony.held.bit_count() for colony in state.colonies]

    seat = seed % players
    new_game, actions = recorded(levels[-seat:] + levels[:-seat], seed, preset)
    game = new_game(note_squares)
    events = list(game.state.events)
    for action in actions:
        events.extend(game.apply(action))

    state = game.state
    turns, idle_turns = count_turns(events)
    # A comeback is a win from behind at two thirds of the game, if it lasted so long.
    late_squares = squares_by_round.get(2 * state.options.rounds // 3)
    is_comeback = bool(late_squares) and late_squares[game.winners[0]] < max(late_squares)
    captures = [len(event.squares) for event in events if isinstance(event, MovedIn)]
    counts = Counter(
        games=1,
        rounds=state.round,
        turns=turns,
        idle=idle_turns,
        routs=is_rout(state),
        comebacks=is_comeback,
        captures=len(captures),
        sweeps=sum(squares > 1 for squares in captures),
        food=sum(colony.tokens[0] for colony in state.colonies) / players,
        wins=game.winners == (seat,),
    )
    counts["attacks"] = sum(isinstance(event, Attacked) for event in events)
    counts["first attack", round_of_first_attack(events)] = 1
    for winner in game.winners:
        place = (winner - state.first) % players
        counts[place] = 1 / len(game.winners)
    return counts


def totals(levels, games):
    """Return the total counts of so many games, for each of `PRESETS` that seats these bots."""
    presets = [preset for preset in PRESETS if preset in presets_for(len(levels))]
    return [add_up(map_seeds(measure_game, games, levels, preset)) for preset in presets]


def print_share(label, by_preset, part, whole="games", style=".1%"):
    """Print a row with one count divided by another, for each preset."""
    cells = [f"{counts[part] / counts[whole]:{style}}" for counts in by_preset]
    print_row(label, f"{by_preset[0]['games']:,}", *cells)


def print_first_attack(by_preset):
    """Print a row with the median round of the first attack, for each preset."""
    cells = []
    for counts in by_preset:
        games_by_round = Counter({key[1]: n for key, n in counts.items() if isinstance(key, tuple)})
        cells.append(f"{median(games_by_round.elements()):g}")
    print_row("The round of the first attack, median", f"{by_preset[0]['games']:,}", *cells)


def print_turn_order(level, players, by_preset):
    """Print a row with the share of wins for each place in the turn order."""
    if not by_preset:
        return
    cells = []
    for counts in by_preset:
        shares = [counts[place] / counts["games"] for place in range(players)]
        cells.append(", ".join(f"{share:.1%}" for share in shares))
    print_row(f"Wins by turn order, {players} of `{level}`", f"{by_preset[0]['games']:,}", *cells)


def main(games):
    experts = totals(["expert"] * 2, games)
    print_share("Rounds, between `expert`s", experts, "rounds", style=".1f")
    print_first_attack(experts)
    print_share("Attacks in a game", experts, "attacks", style=".1f")
    print_share("Idle turns", experts, "idle", "turns")
    print_share("Routs", experts, "routs")
    print_share("Comebacks", experts, "comebacks")
    print_share("Captures of two squares or more", experts, "sweeps", "captures")
    print_share("Food unspent, a colony", experts, "food", style=".0f")
    for weaker, stronger in pairwise(("random", "easy", "normal", "hard", "expert")):
        print_share(f"`{stronger}` beats `{weaker}`", totals([stronger, weaker], games), "wins")
    print_turn_order("expert", 2, experts)
    for players in (3, 4):
        print_turn_order("expert", players, totals(["expert"] * players, games // 10))
    for players in (2, 3, 4):
        print_turn_order("normal", players, totals(["normal"] * players, 2 * games))


if __name__ == "__main__":
    main(number_argument(1000))
