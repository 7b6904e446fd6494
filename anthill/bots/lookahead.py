"""Predictions of what a move would lead to, shared by the `hard` and `expert` bots.

"We", "our" and "mine" refer to the seat that is deciding, and "they" to all its rivals together.
A `Mask` is a bitmask of squares. To *overrun* is to clear further stacks in a line behind an
attack's target, under the house rule of that name.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import comb
from typing import NamedTuple

from anthill.actions import Attack, Meld
from anthill.board import NEIGHBOURS, Mask, Square, beside, squares_beyond, squares_in
from anthill.cards import Card, Kind
from anthill.insight import squares_cleared_by, unseen_cards
from anthill.phases.fight import casualties, squares_entered
from anthill.phases.nest import card_strength
from anthill.view import View

Levels = int  # a set of card levels, as a bit mask in which bit 0 is level 1
Contact = tuple[Square, Square]  # a stack, and an enemy stack next to it

MAX_OVERRUN_DEPTH = 5  # how many squares behind a target are considered
# A stack of this many ants can play any card and survive any card, so more ants add little.
MAX_USEFUL_STACK = 11


class Stacks(NamedTuple):
    """All the ants on the board, divided into one seat's and its rivals'."""

    mine: Mask
    theirs: Mask  # the squares of all the rivals together
    ants: Sequence[int]  # the number of ants on each square

    @classmethod
    def from_view(cls, view: View) -> "Stacks":
        """Return the board as it stands, from the side of the view's seat."""
        mine = view.colonies[view.seat].held
        return cls(mine, view.occupied() ^ mine, view.ants)

    def add(self, square: Square, count: int, ours: bool = True) -> "Stacks":
        """Return the board with ants added to a square, or removed if `count` is negative."""
        ants = list(self.ants)
        ants[square] += count
        bit = 1 << square
        mine = self.mine & ~bit
        theirs = self.theirs & ~bit
        if ants[square] and ours:
            mine |= bit
        elif ants[square]:
            theirs |= bit
        return Stacks(mine, theirs, ants)

    def step(self, source: Square, target: Square, ours: bool = True) -> "Stacks":
        """Return the board after one ant has moved from `source` to `target`."""
        return self.add(source, -1, ours).add(target, 1, ours)

    def move_in(self, source: Square, squares: Iterable[Square], ours: bool = True) -> "Stacks":
        """Return the board after one ant has moved from `source` to each of `squares`."""
        stacks = self
        for square in squares:
            stacks = stacks.step(source, square, ours)
        return stacks


def after_fight(view: View, attack: Attack, answer: int) -> Stacks:
    """Return the board after an attack, whether we make it or suffer it.

    `answer` is the level of the defender's card, or 0 for none.

    The attacker is assumed to move in, unless that would leave its own square empty.
    """
    we_attack = view.turn == view.seat
    cleared = squares_cleared_by(view, attack)
    losses = casualties(attack, answer, view.ants)
    stacks = Stacks.from_view(view)
    stacks = stacks.add(attack.target, -losses.defenders, ours=not we_attack)
    stacks = stacks.add(attack.source, -losses.attackers, ours=we_attack)
    for square in cleared[1:]:
        stacks = stacks.add(square, -view.ants[square], ours=not we_attack)
    survivors = stacks.ants[attack.source]
    if survivors > 1:
        stacks = stacks.move_in(attack.source, squares_entered(cleared, survivors), ours=we_attack)
    return stacks


def find_contacts(mine: Mask, theirs: Mask) -> list[Contact]:
    """Return every pair of one of our squares and one of theirs that share an edge."""
    contacts = []
    for our_square in squares_in(mine & beside(theirs)):
        for neighbour in NEIGHBOURS[our_square]:
            if theirs >> neighbour & 1:
                contacts.append((our_square, neighbour))
    return contacts


def reverse_contacts(contacts: Iterable[Contact]) -> list[Contact]:
    """Return the same contacts from the enemy's side."""
    return [(theirs, ours) for ours, theirs in contacts]


def levels_between(lowest: int, highest: int) -> Levels:
    """Return the set of levels from `lowest` to `highest`, inclusive."""
    return (1 << highest) - (1 << (lowest - 1))


def overrun_levels(
    contacts: Iterable[Contact], ants: Sequence[int], defenders: Mask, prizes: Mask = 0
) -> list[Levels]:
    """Return the Fight levels with which the first stack of some contact could overrun the second.

    Item n of the list holds the levels that would clear n + 1 squares behind the target, up to
    `MAX_OVERRUN_DEPTH`. One extra item at the end holds the levels that would clear a square of
    `prizes` behind the target. `defenders` is the squares of the side under attack.
    """
    by_depth = [0] * MAX_OVERRUN_DEPTH
    reaching_a_prize = 0
    for source, target in contacts:
        highest_playable = min(10, ants[source])
        needed = ants[target]
        if needed >= highest_playable:
            continue
        for depth, square in enumerate(squares_beyond(source, target)[:MAX_OVERRUN_DEPTH]):
            needed += ants[square]
            if needed > highest_playable or not defenders >> square & 1:
                break
            levels = levels_between(needed, highest_playable)
            by_depth[depth] |= levels
            if prizes >> square & 1:
                reaching_a_prize |= levels
    return [*by_depth, reaching_a_prize]


def loss_chances(view: View, attack: Attack) -> dict[int, float]:
    """Return the chance of each number of attackers dying, if the defender plays its best card."""
    rival = view.owner(attack.target)
    assert rival is not None
    hand_size = view.colonies[rival].hand_size
    attackers = view.ants[attack.source]
    defenders = view.ants[attack.target]
    hidden = unseen_cards(view)
    answers = [card for card in hidden if card.kind is Kind.FIGHT and card.level <= defenders]
    all_hands = comb(len(hidden), hand_size)

    # A card is the defender's best if they hold none of the higher answers, but do hold this one.
    chances = {0: 0.0}
    holds_none_higher = 1.0
    for excluded, card in enumerate(reversed(answers), start=1):
        holds_none_this_high = comb(len(hidden) - excluded, hand_size) / all_hands
        lost = _rounded_loss(card.level, attackers)
        chances[lost] = chances.get(lost, 0) + holds_none_higher - holds_none_this_high
        holds_none_higher = holds_none_this_high
    chances[0] += holds_none_higher
    return {lost: chance for lost, chance in chances.items() if chance > 0}


def _rounded_loss(level: int, attackers: int) -> int:
    """Return about how many attackers a card kills, and exactly whether it kills them all.

    To keep the search small, levels go in threes: 1 to 3 count as 2, 4 to 6 as 5, and so on.
    """
    if level >= attackers:
        return attackers
    middle_of_three = (level + 2) // 3 * 3 - 1
    return min(attackers - 1, middle_of_three)


class _MeldPart(NamedTuple):
    """One card of a meld, and the tokens that go with it."""

    card: Card
    tokens: int


def melds_for(view: View, places: tuple[tuple[Square, int], ...]) -> Iterator[Meld]:
    """Yield melds that hatch exactly the ants in `places`, using low cards or few tokens."""
    brood = sum(ants for _, ants in places)
    combinations = product(
        _thrifty_parts(view, Kind.FORAGE, brood),
        _thrifty_parts(view, Kind.DIG, brood),
        _thrifty_parts(view, Kind.BREED, brood),
    )
    for forage, dig, breed in combinations:
        cards = (forage.card, dig.card, breed.card)
        tokens = (forage.tokens, dig.tokens, breed.tokens)
        if view.brood(cards, tokens) == brood:
            yield Meld(cards, tokens, places)


def _thrifty_parts(view: View, kind: Kind, brood: int) -> list[_MeldPart]:
    """Return two ways for one kind to reach `brood`: the lowest card, and the fewest tokens."""
    affordable = []
    for card in view.cards(kind):
        tokens = max(0, brood - card_strength(card, view.rain))
        if tokens <= view.tokens[kind]:
            affordable.append(_MeldPart(card, tokens))
    lowest_card = affordable[0]
    fewest_tokens = min(affordable, key=lambda part: part.tokens)
    if lowest_card == fewest_tokens:
        return [lowest_card]
    return [lowest_card, fewest_tokens]
