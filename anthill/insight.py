"""What a careful player could work out from their own view. Nothing here peeks."""

from math import comb
from typing import NamedTuple

from anthill.actions import Attack, SeatNumber
from anthill.board import NEIGHBOURS, Square
from anthill.cards import DECK, Card, Kind
from anthill.ending import MERCY_LEAD, MERCY_ROUND
from anthill.phases.fight import casualties
from anthill.phases.worker import CARDS_DRAWN
from anthill.state import Phase
from anthill.view import View


class Income(NamedTuple):
    """What a colony gets in each of its turns, before any luck."""

    cards: int
    food: int
    dig: int


class Risk(NamedTuple):
    """What an attack may cost."""

    worst: Card | None  # the best answer that the defender could hold
    ants_lost: int  # to that card
    chance: float  # of some answer, if their hand were dealt from the unseen cards


def income(view: View, seat: SeatNumber) -> Income:
    held, yard = view.colonies[seat].held, view.yard
    cards = CARDS_DRAWN + (held & yard.covered).bit_count()
    return Income(cards, (held & yard.sweet).bit_count(), (held & yard.dry).bit_count())


def unseen(view: View) -> list[Card]:
    """The cards in the deck and in rivals' hands, lowest first."""
    return [card for card in DECK if card not in view.hand and card not in view.discard]


def playable_at_front(view: View) -> list[Card]:
    """The hand's Fight cards that some stack beside an enemy is large enough for."""
    front = view.front()
    return view.fighters(max(front, key=view.ants.__getitem__)) if front else []


def may_attack_again(view: View, seat: SeatNumber) -> bool:
    """False once a seat has had its Fight phase in the last round."""
    players = len(view.colonies)
    place, now = (seat - view.first) % players, (view.turn - view.first) % players
    still_to_come = place > now or (place == now and view.phase is not Phase.NEST)
    return view.round != view.options.rounds or still_to_come


def at_risk(view: View) -> list[Square]:
    """This seat's squares that one attack could clear before its next turn."""
    draws = sum(income(view, rival).cards + 1 for rival in view.rivals())  # 1 for Good Luck
    cards = [*unseen(view), *(view.discard if view.deck < draws else ())]
    levels = [card.level for card in cards if card.kind is Kind.FIGHT]
    attackers = [rival for rival in view.rivals() if may_attack_again(view, rival)]
    blow = sum if view.options.long_fights else max

    def could_fall(square: Square) -> bool:
        enemies = (n for n in NEIGHBOURS[square] if view.owner(n) in attackers)
        largest = max((view.ants[enemy] for enemy in enemies), default=0)
        return blow([0, *(level for level in levels if level <= largest)]) >= view.ants[square]

    return [square for square in view.front() if could_fall(square)]


def risk_of(view: View, attack: Attack) -> Risk:
    defender, hidden = view.owner(attack.target), unseen(view)
    assert defender is not None
    held = view.colonies[defender].hand_size
    answers = [c for c in hidden if c.kind is Kind.FIGHT and c.level <= view.ants[attack.target]]
    if not (held and answers):
        return Risk(None, 0, 0.0)
    none_held = comb(len(hidden) - len(answers), held) / comb(len(hidden), held)
    worst = answers[-1]
    return Risk(worst, casualties(attack, worst.level, view.ants).attackers, 1 - none_held)


def near_mercy(view: View) -> tuple[SeatNumber, int] | None:
    """The leader and their lead, if a good turn or two could end the game by mercy."""
    if not (view.options.mercy and view.ask and view.round >= MERCY_ROUND - 1):
        return None
    sizes = [colony.held.bit_count() for colony in view.colonies]
    *_, second, first = sorted(sizes)
    return (sizes.index(first), first - second) if first - second >= MERCY_LEAD - 6 else None
