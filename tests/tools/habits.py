"""Measure what each habit of "How to win" is worth: `python -m tests.tools.habits [GAMES]`.

Two bots make the proposed moves, but one of them lacks a habit. It takes each seat in turn.
A habit is worth the games in 100 that this bot wins fewer than half.
"""

from dataclasses import replace

from anthill import Accept, Ask, Bot, Discard, Kind, Meld, Offer, Pass, advise
from anthill.bots.judgement import place_brood
from anthill.bots.proposals import discard_order, missing_meld_kinds, propose
from tests.tools.games import map_seeds, number_argument, print_row, recorded
from tui.text.how_to_win import Habit


def ignoring_covered_spots(view):
    """Play as if the board had no Covered spots."""
    return propose(view._replace(yard=view.yard._replace(covered=0)))


def stacking_half(view):
    """Spread only half of each brood, and stack the rest on its first square."""
    meld = propose(view)
    if not isinstance(meld, Meld):
        return meld
    brood = view.brood(meld.cards, meld.tokens)
    (first, ants), *rest = place_brood(view, brood - brood // 2)
    return replace(meld, places=((first, ants + brood // 2), *rest))


def never_attacking(view):
    return Pass() if view.ask is Ask.FIGHT else propose(view)


def dropping_the_lowest(view):
    """Discard the Fight cards that the proposed move would, and then the lowest of any kind."""
    move = propose(view)
    if not isinstance(move, Discard):
        return move
    fighters = [card for card in move.cards if card.kind is Kind.FIGHT]
    order = sorted(view.hand, key=lambda card: (card not in fighters, card.level))
    return Discard(tuple(sorted(order[: view.excess])))


def keeping_fight_cards(view):
    """Discard as `normal` does, which keeps Fight cards even with no enemy near."""
    return advise(view) if view.ask is Ask.WORK else propose(view)


def stacking_at_home(view):
    """Take the proposed empty squares, but stack the spare ants away from the front."""
    meld = propose(view)
    if not isinstance(meld, Meld):
        return meld
    places = {square: 1 for square, _ in meld.places if not view.ants[square]}
    spare = view.brood(meld.cards, meld.tokens) - len(places)
    if spare:
        own = view.squares(view.seat)
        home = max(own, key=lambda square: (square not in view.front(), view.ants[square]))
        places[home] = spare
    return replace(meld, places=tuple(sorted(places.items())))


def asking(view):
    """Once a turn, offer the worst card for the one kind that a meld lacks."""
    if (
        view.ask is Ask.WORK
        and view.offers_left == 3
        and view.hand
        and len(missing_meld_kinds(view)) == 1
    ):
        return Offer(view.rivals()[0], tuple(discard_order(view)[:1]), missing_meld_kinds(view)[0])
    return propose(view)


def accepting(view):
    """Like `asking`, but also accept every offer that can be paid for."""
    if view.ask is Ask.TRADE and view.payments():
        return Accept(view.payments()[0])
    return asking(view)


# For each habit, a way to choose moves that lacks it.
WITHOUT = {
    Habit.COVERED: ignoring_covered_spots,
    Habit.SPREAD: stacking_half,
    Habit.ATTACK: never_attacking,
    Habit.MELD: dropping_the_lowest,
    Habit.DROP: keeping_fight_cards,
    Habit.FRONT: stacking_at_home,
    Habit.TRADES: accepting,
}


def bot_class(choose_move):
    """Make a bot from a function that takes a view and returns a move."""

    class FunctionBot(Bot):
        def choose(self, view):
            return choose_move(view)

    return FunctionBot


def share_won(habit_name, preset, seed):
    """Play one game, and return the share of the win that went to the bot without the habit."""
    habit = Habit[habit_name]
    seat = seed % 2
    bots = [bot_class(asking if habit is Habit.TRADES else propose)]
    bots.insert(seat, bot_class(WITHOUT[habit]))
    new_game, actions = recorded(bots, seed, preset)
    game = new_game()
    for action in actions:
        game.apply(action)
    return (seat in game.winners) / len(game.winners)


def main(games):
    for habit in Habit:
        cells = []
        for preset in ("duel", "blitz", "fair"):
            wins = sum(map_seeds(share_won, games, habit.name, preset))
            cells.append(round(50 - 100 * wins / games))
        print_row(habit.advice, *cells)


if __name__ == "__main__":
    main(number_argument(1000))
