"""What a move would lead to. `hard` and `expert` both search with these."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import comb
from typing import NamedTuple

from anthill.actions import Attack, Meld
from anthill.board import NEIGHBOURS, Mask, Square, beside, beyond, squares_in
from anthill.cards import Kind
from anthill.insight import line_of, unseen
from anthill.phases.fight import casualties, entered
from anthill.phases.nest import MELD_KINDS, totals
from anthill.view import View

Levels = int  # a set of one kind's levels: bit 0 is level 1
DEPTH = 5


class Stacks(NamedTuple):
    """All the ants in the yard, from one colony's side."""

    mine: Mask
    theirs: Mask  # all rivals'
    ants: Sequence[int]

    @classmethod
    def of(cls, view: View) -> "Stacks":
        mine = view.colonies[view.seat].held
        return cls(mine, view.occupied() ^ mine, view.ants)

    def add(self, square: Square, ants: int, ours: bool = True) -> "Stacks":
        """Ants come to a square, or go from it."""
        after, bit = list(self.ants), 1 << square
        after[square] += ants
        held = bit if after[square] else 0
        mine, theirs = self.mine & ~bit, self.theirs & ~bit
        return Stacks(mine | held, theirs, after) if ours else Stacks(mine, theirs | held, after)

    def step(self, source: Square, target: Square, ours: bool = True) -> "Stacks":
        """One ant moves."""
        return self.add(source, -1, ours).add(target, 1, ours)

    def move_in(self, source: Square, squares: Iterable[Square], ours: bool = True) -> "Stacks":
        after = self
        for square in squares:
            after = after.step(source, square, ours)
        return after


def after_fight(view: View, attack: Attack, answer: int) -> Stacks:
    """After an attack, ours or theirs, and after any moving in."""
    source, ours, line = attack.source, view.turn == view.seat, line_of(view, attack)
    killed, lost = casualties(attack, answer, view.ants)
    after = Stacks.of(view).add(attack.target, -killed, not ours).add(source, -lost, ours)
    for square in line[1:]:
        after = after.add(square, -view.ants[square], not ours)
    survivors = after.ants[source]
    return after.move_in(source, entered(line, survivors), ours) if survivors > 1 else after


def contacts(mine: Mask, theirs: Mask) -> list[tuple[Square, Square]]:
    """Each pair of one of our squares and one of theirs that touch."""
    front = squares_in(mine & beside(theirs))
    return [(ours, other) for ours in front for other in NEIGHBOURS[ours] if theirs >> other & 1]


def overruns(
    pairs: Iterable[tuple[Square, Square]], ants: Sequence[int], defenders: Mask, prizes: Mask = 0
) -> list[Levels]:
    """The Fight levels with which one of these stacks could overrun the one that it faces.

    There is a set for each further square, up to `DEPTH`, and a last one for reaching a prize.
    """
    found = [0] * (DEPTH + 1)
    for source, target in pairs:
        most, needed = min(10, ants[source]), ants[target]
        if needed < most:
            for depth, square in enumerate(beyond(source, target)[:DEPTH]):
                needed += ants[square]
                if needed > most or not defenders >> square & 1:
                    break
                found[depth] |= (levels := (1 << most) - (1 << needed - 1))
                found[DEPTH] |= levels if prizes >> square & 1 else 0
    return found


def likely_losses(view: View, attack: Attack) -> dict[int, float]:
    """The chance of losing so many attackers, if the defender plays the best card that it may."""
    rival, stack, hidden = view.owner(attack.target), view.ants[attack.source], unseen(view)
    assert rival is not None
    held, others = view.colonies[rival].hand_size, len(hidden)
    chances, none_higher = {0: 0.0}, 1.0
    for card in reversed(hidden):
        if card.kind is Kind.FIGHT and card.level <= view.ants[attack.target]:
            others -= 1
            none = comb(others, held) / comb(len(hidden), held)
            # To keep the search small, levels go in threes: 1 to 3 count as 2, 4 to 6 as 5.
            middle = (card.level + 2) // 3 * 3 - 1
            lost = stack if card.level >= stack else min(stack - 1, middle)
            chances[lost] = chances.get(lost, 0) + none_higher - none
            none_higher = none
    chances[0] += none_higher
    return {lost: chance for lost, chance in chances.items() if chance > 0}


def melds_for(view: View, places: tuple[tuple[Square, int], ...]) -> Iterator[Meld]:
    """Ways to hatch exactly these ants: of each kind, the lowest card or the fewest tokens."""
    brood, choices = sum(ants for _, ants in places), []
    for kind in MELD_KINDS:
        counts = {c: totals((c, c, c), (0, 0, 0), view.rain)[kind] for c in view.cards(kind)}
        able = [(card, max(0, brood - count)) for card, count in counts.items()]
        able = [(card, tokens) for card, tokens in able if tokens <= view.tokens[kind]]
        cheapest = min(able, key=lambda choice: choice[1])
        choices.append(dict.fromkeys((able[0], cheapest)))
    for forage, dig, breed in product(*choices):
        meld = Meld((forage[0], dig[0], breed[0]), (forage[1], dig[1], breed[1]), places)
        if view.brood(meld.cards, meld.tokens) == brood:
            yield meld
