"""Facts that a careful player could work out from their own view, with no hidden information."""

from collections.abc import Mapping, Sequence
from math import comb
from typing import NamedTuple

from anthill.actions import Attack, SeatNumber
from anthill.board import NEIGHBOURS, Square, beside
from anthill.cards import DECK, Card, Kind
from anthill.ending import MERCY_LEAD, MERCY_ROUND
from anthill.phases.fight import casualties, overrun_squares, squares_entered
from anthill.phases.worker import CARDS_DRAWN
from anthill.state import Phase
from anthill.view import View

# `near_mercy` reports a lead that is within this many squares of `MERCY_LEAD`.
_MERCY_WARNING_MARGIN = 6


class Income(NamedTuple):
    """What a colony gets in each of its turns, before any luck."""

    cards: int
    food: int
    dig: int


class Risk(NamedTuple):
    """What an attack may cost the attacker."""

    worst: Card | None  # the highest Fight card that the defender might hold and could play
    ants_lost: int  # how many attackers `worst` would kill
    # The probability that the defender can play any Fight card, if their hand is a random set of
    # the unseen cards.
    chance: float
    entered: int  # how many cleared squares the attacker could still move into after `worst`


def income(view: View, seat: SeatNumber) -> Income:
    """Return what a seat collects each turn, with the squares that it holds now."""
    held = view.colonies[seat].held
    return Income(
        cards=CARDS_DRAWN + (held & view.yard.covered).bit_count(),
        food=(held & view.yard.sweet).bit_count(),
        dig=(held & view.yard.dry).bit_count(),
    )


def rains_at_next_meld(view: View, seat: SeatNumber, nest_is_over: bool) -> bool:
    """Return whether the present Rain will still be falling when a seat next melds.

    `nest_is_over` says whether the current turn has had its Nest phase.
    """
    if view.rain_seat is None:
        return False
    players = len(view.colonies)
    turns_until_meld = (seat - view.turn) % players
    if turns_until_meld == 0 and nest_is_over:
        turns_until_meld = players
    turns_until_dry = (view.rain_seat - view.turn) % players
    if turns_until_dry == 0:
        turns_until_dry = players
    return turns_until_meld < turns_until_dry


def view_at_next_meld(view: View) -> View:
    """Return the view with the tokens and the Rain that its seat can expect at its next meld."""
    seat = view.seat
    nest_is_over = view.phase in (Phase.NEST, Phase.SCOUT)
    view = view._replace(rain=rains_at_next_meld(view, seat, nest_is_over))
    if seat == view.turn and not nest_is_over and view.phase is not Phase.WORKER:
        return view  # this turn's income has already been collected
    food, dig, breed = view.tokens
    expected = income(view, seat)
    tokens = (food + expected.food, dig + expected.dig, breed)
    colonies = list(view.colonies)
    colonies[seat] = colonies[seat]._replace(tokens=tokens)
    return view._replace(colonies=tuple(colonies))


def unseen_cards(view: View) -> list[Card]:
    """Return the cards that are in the deck or in rivals' hands, lowest first."""
    return [card for card in DECK if card not in view.hand and card not in view.discard]


def playable_at_front(view: View) -> list[Card]:
    """Return the hand's Fight cards that some stack beside an enemy is large enough to play."""
    front = view.front()
    if not front:
        return []
    largest_stack = max(front, key=lambda square: view.ants[square])
    return view.fighters(largest_stack)


def enemy_is_near(view: View) -> bool:
    """Return whether an enemy stack is within three squares of this seat's ants."""
    held = view.colonies[view.seat].held
    enemies = view.occupied() ^ held
    within_reach = held
    for _ in range(3):
        within_reach |= beside(within_reach)
    return bool(within_reach & enemies)


def plays_later_this_round(view: View, seat: SeatNumber) -> bool:
    """Return whether a seat's turn comes after the current one, in the order of a round."""
    players = len(view.colonies)
    return (seat - view.first) % players > (view.turn - view.first) % players


def may_attack_again(view: View, seat: SeatNumber) -> bool:
    """Return whether a seat has a Fight phase left before the round limit ends the game."""
    if view.round != view.options.rounds:
        return True
    if seat == view.turn:
        return view.phase is not Phase.NEST
    return plays_later_this_round(view, seat)


def squares_cleared_by(view: View, attack: Attack) -> tuple[Square, ...]:
    """Return the squares that an attack would clear, nearest first. No defence changes them."""
    defender = view.owner(attack.target)
    if defender is None or attack.card.level < view.ants[attack.target]:
        return ()
    if not view.options.overrun:
        return (attack.target,)
    return (attack.target, *overrun_squares(attack, view.ants, view.colonies[defender].held))


def move_in_squares(view: View) -> Sequence[Square]:
    """Return the squares that the attacker would take by accepting `Ask.MOVE_IN`."""
    assert view.attack is not None
    cleared = (view.attack.target, *view.overrun)
    return squares_entered(cleared, view.ants[view.attack.source])


def view_after_hatching(view: View, shares: Mapping[int, int]) -> View:
    """Return the view as it would be with these ants placed."""
    colonies = list(view.colonies)
    ants = list(view.ants)
    # A bitmask of the colony's squares, in which bit n stands for square n.
    held = colonies[view.seat].held
    for square, share in shares.items():
        ants[square] += share
        held |= 1 << square
    colonies[view.seat] = colonies[view.seat]._replace(held=held)
    return view._replace(ants=tuple(ants), colonies=tuple(colonies))


def squares_at_risk(view: View) -> list[Square]:
    """Return this seat's squares that one attack could clear before its next turn."""
    squares: set[Square] = set()
    for cleared in threats(view).values():
        squares.update(cleared)
    return sorted(squares)


def threats(view: View) -> dict[tuple[Square, Square], tuple[Square, ...]]:
    """Map the (source, target) of each possible enemy attack to the squares it clears at worst."""
    fight_cards = _fight_cards_rivals_could_get(view)
    attackers = [rival for rival in view.rivals() if may_attack_again(view, rival)]
    cleared = {}
    for target in view.front():
        for source in NEIGHBOURS[target]:
            if view.owner(source) not in attackers:
                continue
            playable = [card for card in fight_cards if card.level <= view.ants[source]]
            if playable:
                cleared[source, target] = _worst_case(view, source, target, playable)
    return cleared


def _fight_cards_rivals_could_get(view: View) -> list[Card]:
    """Return the unseen Fight cards, and the discarded ones too if the deck may run out."""
    cards = unseen_cards(view)
    # Each rival may draw one card beyond their income, by rolling Good Luck.
    possible_draws = sum(income(view, rival).cards + 1 for rival in view.rivals())
    if view.deck < possible_draws:
        cards += view.discard
    return sorted(card for card in cards if card.kind is Kind.FIGHT)


def _worst_case(
    view: View, source: Square, target: Square, cards: Sequence[Card]
) -> tuple[Square, ...]:
    """Return the squares that an enemy holding all of `cards`, lowest first, could clear."""
    *lower_cards, best_card = cards
    if view.options.long_fights:  # the lower cards may wear the stack down first
        damage = sum(card.level for card in lower_cards)
        ants = list(view.ants)
        ants[target] = max(1, ants[target] - damage)
        view = view._replace(ants=tuple(ants))
    return squares_cleared_by(view, Attack(source, target, best_card))


def risk_of(view: View, attack: Attack) -> Risk:
    """Return what an attack could cost, going by the cards that the defender might hold."""
    defender = view.owner(attack.target)
    assert defender is not None
    hand_size = view.colonies[defender].hand_size
    attackers = view.ants[attack.source]
    defenders = view.ants[attack.target]
    cleared = squares_cleared_by(view, attack)
    hidden = unseen_cards(view)
    answers = [card for card in hidden if card.kind is Kind.FIGHT and card.level <= defenders]
    if not hand_size or not answers:
        return Risk(
            worst=None, ants_lost=0, chance=0.0, entered=len(squares_entered(cleared, attackers))
        )

    hands_with_no_answer = comb(len(hidden) - len(answers), hand_size)
    all_hands = comb(len(hidden), hand_size)
    best_answer = answers[-1]
    ants_lost = casualties(attack, best_answer.level, view.ants).attackers
    return Risk(
        worst=best_answer,
        ants_lost=ants_lost,
        chance=1 - hands_with_no_answer / all_hands,
        entered=len(squares_entered(cleared, attackers - ants_lost)),
    )


def near_mercy(view: View) -> tuple[SeatNumber, int] | None:
    """Return the leader and their lead in squares, if the `mercy` rule may soon end the game.

    That house rule awards the game to a seat that leads by `MERCY_LEAD` squares.
    """
    if not view.options.mercy or view.ask is None or view.round < MERCY_ROUND - 1:
        return None
    sizes = [colony.held.bit_count() for colony in view.colonies]
    *_, second_largest, largest = sorted(sizes)
    margin = largest - second_largest
    if margin < MERCY_LEAD - _MERCY_WARNING_MARGIN:
        return None
    return sizes.index(largest), margin
