"""How `fair` and `blitz` play, side by side: `python -m tests.tools.presets [GAMES]`."""

import sys
from collections import Counter

from anthill.events import Attacked, Hatched, MovedIn, TurnBegan
from anthill.state import Phase
from tests.tools.games import each_seed, print_row, recorded

PRESETS = ("fair", "blitz")


def figures(levels, preset, seed):
    """Counts from one game. The first level takes each seat in turn."""
    players, squares_after = len(levels), {}

    def note(state):
        if state.phase is Phase.SCOUT:
            squares_after[state.round] = [colony.held.bit_count() for colony in state.colonies]

    seat = seed % players
    new_game, actions = recorded(levels[-seat:] + levels[:-seat], seed, preset)
    game = new_game(note)
    events = [*game.state.events, *(event for action in actions for event in game.apply(action))]
    busy = []
    for event in events:
        if isinstance(event, TurnBegan):
            busy.append(False)
        elif isinstance(event, Attacked | Hatched):
            busy[-1] = True
    state, winner = game.state, game.winners[0]
    *_, second, first = sorted(colony.held.bit_count() for colony in state.colonies)
    late = squares_after.get(2 * state.options.rounds // 3)  # none if it was over by then
    captures = [len(event.squares) for event in events if isinstance(event, MovedIn)]
    places = {(seat - state.first) % players: 1 / len(game.winners) for seat in game.winners}
    return Counter(
        games=1,
        rounds=state.round,
        turns=len(busy),
        idle=busy.count(False),
        routs=first >= 2 * second,
        comebacks=bool(late) and late[winner] < max(late),
        captures=len(captures),
        sweeps=sum(squares > 1 for squares in captures),
        food=sum(colony.tokens[0] for colony in state.colonies) / players,
        wins=game.winners == (seat,),
    ) + Counter(places)


def totals(levels, games):
    return [sum(each_seed(figures, games, levels, preset), Counter()) for preset in PRESETS]


def print_share(label, both, part, whole="games", style=".1%"):
    print_row(label, f"{both[0]['games']:,}", *(f"{t[part] / t[whole]:{style}}" for t in both))


def print_turn_order(level, players, both):
    shares = (", ".join(f"{t[place] / t['games']:.0%}" for place in range(players)) for t in both)
    print_row(f"Wins by turn order, {players} of `{level}`", f"{both[0]['games']:,}", *shares)


def main(games):
    experts = totals(["expert"] * 2, games)
    print_share("Rounds, between `expert`s", experts, "rounds", style=".1f")
    print_share("Idle turns", experts, "idle", "turns")
    print_share("Routs", experts, "routs")
    print_share("Comebacks", experts, "comebacks")
    print_share("Captures of two squares or more", experts, "sweeps", "captures")
    print_share("Food unspent, a colony", experts, "food", style=".0f")
    for pair in ("easy random", "normal easy", "hard normal", "expert hard"):
        print_share("`{}` beats `{}`".format(*pair.split()), totals(pair.split(), games), "wins")
    print_turn_order("expert", 2, experts)
    for players in (3, 4):
        print_turn_order("expert", players, totals(["expert"] * players, games // 10))
    for players in (2, 3, 4):
        print_turn_order("normal", players, totals(["normal"] * players, 2 * games))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
