"""What a careful player could work out from their own view. Nothing here peeks."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from anthill.actions import Attack, SeatNumber
from anthill.board import NEIGHBOURS, Square, beside
from anthill.cards import DECK, Card, Kind
from anthill.ending import MERCY_LEAD, MERCY_ROUND
from anthill.phases.fight import casualties, entered, overrun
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
    entered: int  # how many of the cleared squares could still be taken, after that card


def income(view: View, seat: SeatNumber) -> Income:
    held, yard = view.colonies[seat].held, view.yard
    cards = CARDS_DRAWN + (held & yard.covered).bit_count()
    return Income(cards, (held & yard.sweet).bit_count(), (held & yard.dry).bit_count())


def rains_at_next_meld(view: View, seat: SeatNumber, nest_is_over: bool) -> bool:
    """`nest_is_over` is about the turn that is being played."""
    if view.rain_seat is None:
        return False
    players = len(view.colonies)
    melds_in = (seat - view.turn) % players or (players if nest_is_over else 0)
    stops_in = (view.rain_seat - view.turn) % players or players
    return melds_in < stops_in


def at_next_hatching(view: View) -> View:
    """With the tokens that its spots pay before the seat next melds, and the Rain as it is then."""
    seat, nest_is_over = view.seat, view.phase in (Phase.NEST, Phase.SCOUT)
    view = view._replace(rain=rains_at_next_meld(view, seat, nest_is_over))
    if seat == view.turn and not nest_is_over and view.phase is not Phase.WORKER:
        return view  # this turn's income is in
    colonies, (food, dig, breed) = list(view.colonies), view.tokens
    _, more_food, more_dig = income(view, seat)
    colonies[seat] = colonies[seat]._replace(tokens=(food + more_food, dig + more_dig, breed))
    return view._replace(colonies=tuple(colonies))


def unseen(view: View) -> list[Card]:
    """The cards in the deck and in rivals' hands, lowest first."""
    return [card for card in DECK if card not in view.hand and card not in view.discard]


def playable_at_front(view: View) -> list[Card]:
    """The hand's Fight cards that some stack beside an enemy is large enough for."""
    front = view.front()
    return view.fighters(max(front, key=view.ants.__getitem__)) if front else []


def enemy_is_near(view: View) -> bool:
    """Within three squares."""
    held = reach = view.colonies[view.seat].held
    for _ in range(3):
        reach |= beside(reach)
    return bool(reach & (view.occupied() ^ held))


def may_attack_again(view: View, seat: SeatNumber) -> bool:
    """False once a seat has had its Fight phase in the last round."""
    players = len(view.colonies)
    place, now = (seat - view.first) % players, (view.turn - view.first) % players
    still_to_come = place > now or (place == now and view.phase is not Phase.NEST)
    return view.round != view.options.rounds or still_to_come


def line_of(view: View, attack: Attack) -> tuple[Square, ...]:
    """The squares that an attack would clear, the nearest first. No answer changes them."""
    defender = view.owner(attack.target)
    if defender is None or attack.card.level < view.ants[attack.target]:
        return ()
    if not view.options.overrun:
        return (attack.target,)
    return attack.target, *overrun(attack, view.ants, view.colonies[defender].held)


def entering(view: View) -> Sequence[Square]:
    """The squares that moving in would take, when that is the question."""
    assert view.attack is not None
    return entered((view.attack.target, *view.overrun), view.ants[view.attack.source])


def at_risk(view: View) -> list[Square]:
    """This seat's squares that one attack could clear before its next turn."""
    return sorted({square for line in threats(view).values() for square in line})


def threats(view: View) -> dict[tuple[Square, Square], tuple[Square, ...]]:
    """For each enemy stack and a square of ours beside it, the most that its attack could clear."""
    draws = sum(income(view, rival).cards + 1 for rival in view.rivals())  # 1 for Good Luck
    cards = [*unseen(view), *(view.discard if view.deck < draws else ())]
    fighters = sorted(card for card in cards if card.kind is Kind.FIGHT)
    attackers = [rival for rival in view.rivals() if may_attack_again(view, rival)]
    lines = {}
    for square in view.front():
        for enemy in (n for n in NEIGHBOURS[square] if view.owner(n) in attackers):
            if playable := [card for card in fighters if card.level <= view.ants[enemy]]:
                *lesser, best = playable
                ants = list(view.ants)
                if view.options.long_fights:  # the lesser cards may wear the stack down first
                    ants[square] = max(1, ants[square] - sum(card.level for card in lesser))
                worn = view._replace(ants=tuple(ants))
                lines[enemy, square] = line_of(worn, Attack(enemy, square, best))
    return lines


def risk_of(view: View, attack: Attack) -> Risk:
    defender, hidden = view.owner(attack.target), unseen(view)
    assert defender is not None
    held, line = view.colonies[defender].hand_size, line_of(view, attack)
    answers = [c for c in hidden if c.kind is Kind.FIGHT and c.level <= view.ants[attack.target]]
    if not (held and answers):
        return Risk(None, 0, 0.0, len(entered(line, view.ants[attack.source])))
    none_held = comb(len(hidden) - len(answers), held) / comb(len(hidden), held)
    lost = casualties(attack, answers[-1].level, view.ants).attackers
    survivors = view.ants[attack.source] - lost
    return Risk(answers[-1], lost, 1 - none_held, len(entered(line, survivors)))


def near_mercy(view: View) -> tuple[SeatNumber, int] | None:
    """The leader and their lead, if a good turn or two could end the game by mercy."""
    if not (view.options.mercy and view.ask and view.round >= MERCY_ROUND - 1):
        return None
    sizes = [colony.held.bit_count() for colony in view.colonies]
    *_, second, first = sorted(sizes)
    return (sizes.index(first), first - second) if first - second >= MERCY_LEAD - 6 else None
