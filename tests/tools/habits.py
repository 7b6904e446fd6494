"""What each habit of "How to win" is worth: `python -m tests.tools.habits [GAMES]`.

Two bots make the proposed moves, but one of them lacks a habit. It takes each seat in turn.
"""

import sys
from dataclasses import replace

from anthill import Accept, Ask, Bot, Discard, Kind, Meld, Offer, Pass, advise
from anthill.bots.judgement import spread
from anthill.bots.proposals import lacking, propose, spare_first
from tests.tools.games import each_seed, print_row, recorded
from tui.text.habits import Habit


def ignoring_covered_spots(view):
    return propose(view._replace(yard=view.yard._replace(covered=0)))


def stacking_half(view):
    if not isinstance(meld := propose(view), Meld):
        return meld
    brood = view.brood(meld.cards, meld.tokens)
    (first, ants), *rest = spread(view, brood - brood // 2)
    return replace(meld, places=((first, ants + brood // 2), *rest))


def never_attacking(view):
    return Pass() if view.ask is Ask.FIGHT else propose(view)


def dropping_the_lowest(view):
    """Whatever their kind, once it has dropped the Fight cards that the proposed move would."""
    if not isinstance(move := propose(view), Discard):
        return move
    fighters = [card for card in move.cards if card.kind is Kind.FIGHT]
    order = sorted(view.hand, key=lambda card: (card not in fighters, card.level))
    return Discard(tuple(sorted(order[: view.excess])))


def keeping_fight_cards(view):
    return advise(view) if view.ask is Ask.WORK else propose(view)


def stacking_at_home(view):
    if not isinstance(meld := propose(view), Meld):
        return meld
    places = {square: 1 for square, _ in meld.places if not view.ants[square]}
    if spare := view.brood(meld.cards, meld.tokens) - len(places):
        home = max(view.squares(view.seat), key=lambda s: (s not in view.front(), view.ants[s]))
        places[home] = spare
    return replace(meld, places=tuple(sorted(places.items())))


def asking(view):
    """Once a turn, it offers its worst card for a kind that its meld lacks."""
    if view.ask is Ask.WORK and view.offers_left == 3 and view.hand and len(lacking(view)) == 1:
        return Offer(view.rivals()[0], tuple(spare_first(view)[:1]), lacking(view)[0])
    return propose(view)


def accepting(view):
    return Accept(view.payments()[0]) if view.ask is Ask.TRADE and view.payments() else asking(view)


WITHOUT = {
    Habit.COVERED: ignoring_covered_spots,
    Habit.SPREAD: stacking_half,
    Habit.ATTACK: never_attacking,
    Habit.MELD: dropping_the_lowest,
    Habit.DROP: keeping_fight_cards,
    Habit.FRONT: stacking_at_home,
    Habit.TRADES: accepting,
}


def share_won(name, preset, seed):
    habit, seat = Habit[name], seed % 2
    plays = WITHOUT[habit], asking if habit is Habit.TRADES else propose
    bots = [type("Player", (Bot,), {"choose": staticmethod(play)}) for play in plays]
    new_game, actions = recorded(bots[::-1] if seat else bots, seed, preset)
    game = new_game()
    for action in actions:
        game.apply(action)
    return (seat in game.winners) / len(game.winners)


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    for habit in Habit:
        shares = (each_seed(share_won, games, habit.name, p) for p in ("fair", "blitz"))
        print_row(habit.advice, *(f"{sum(each) / games:.0%}" for each in shares))
