"""Steps with one possible answer run by themselves. The engine still asks, and this answers.

Among people, a quick pass would tell the others what a hand lacks. So there, only what they could
all work out for themselves is skipped, unless the player chooses otherwise.
"""

from collections.abc import Collection
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Call, Discard, Pass
from anthill.board import square_name
from anthill.bots.proposals import could_pay, lacking
from anthill.cards import DECK, Kind
from anthill.phases.worker import OFFERS_A_TURN
from anthill.view import View
from tui.text import words


class Skip(NamedTuple):
    action: Action
    why: str


def forced(view: View) -> Skip | None:
    """The only answer that this hand has, leaving aside trading and giving up."""
    fighters = view.cards(Kind.FIGHT)
    match view.ask:
        case Ask.WORK if not view.excess:
            return Skip(Discard(), "Nothing to discard")
        case Ask.TRADE if view.offer and view.offer.kind is not None and not view.payments():
            return Skip(Pass(), f"No trade: you have no {view.offer.kind} that good")
        case Ask.FIGHT if fighters and view.options.march and view.steps():
            return None
        case Ask.FIGHT | Ask.PRESS if not view.attacks():
            why = "your Fight cards need a larger stack" if fighters else "you have no Fight card"
            return Skip(Pass(), f"No attack: {why}")
        case Ask.DEFEND if view.attack and not view.fighters(view.attack.target):
            square = square_name(view.attack.target)
            return Skip(Pass(), f"No defence: you have no Fight card that {square} can play")
        case Ask.NEST if kinds := lacking(view):
            return Skip(Pass(), f"No meld: you have no {words.listed(map(str, kinds), 'or')} card")
    return None


def is_public(view: View) -> bool:
    """Whether a forced step would be forced with any hand."""
    if view.ask in (Ask.WORK, Ask.TRADE):
        return view.ask is Ask.WORK  # all know a hand's size, but not an offer's terms
    any_card = tuple(card for card in DECK if card not in view.discard)
    return forced(view._replace(hand=any_card)) is not None


def _would_empty_a_square(view: View) -> bool:
    return view.attack is not None and view.ants[view.attack.source] == 1


class Skipper:
    """Decides which steps a player is spared, and remembers what they have asked for."""

    def __init__(self, people: Collection[int], quick_pass: bool) -> None:
        self._people, self._quick_pass = people, quick_pass
        self._hands_are_secret = len(people) > 1 and not quick_pass
        self.moving_in: bool | None = None  # as the player said with the attack that is under way
        self.muted: set[tuple[int, int]] = set()  # a seat of ours, and the rival that it has muted
        self.trading: set[int] = set()  # seats that want to, at their next Worker phase
        self.calling: set[int] = set()
        self._greeted: set[int] = set()  # seats that have had their first Worker prompt

    def skip(self, view: View) -> Skip | None:
        """Call once for each decision."""
        seat = view.seat
        if view.ask is Ask.WORK:
            if seat in self.calling and not view.called:
                self.calling.remove(seat)
                return Skip(Call(), "")
            first_turn = seat not in self._greeted
            self._greeted.add(seat)
            still_trading = 0 < view.offers_left < OFFERS_A_TURN
            if first_turn or still_trading or seat in self.trading or self._might_trade(view):
                return None
        if view.ask is Ask.MOVE_IN and self.moving_in is False:
            return Skip(Pass(), "")
        if view.ask is Ask.MOVE_IN and self.moving_in and not _would_empty_a_square(view):
            return Skip(Accept(), "")
        if self._is_muted(view):
            return Skip(Pass(), "No trade: you have muted these offers")
        skip = forced(view)
        return None if skip and self._hands_are_secret and not is_public(view) else skip

    def _might_trade(self, view: View) -> bool:
        """Among people it must not depend on the hand, which a stop would give away."""
        if self._quick_pass or not view.offers_left:
            return False
        with_a_person = any(rival in self._people for rival in view.rivals())
        return with_a_person or bool(lacking(view) and could_pay(view))

    def _is_muted(self, view: View) -> bool:
        return view.ask is Ask.TRADE and (view.seat, view.turn) in self.muted

    def was_a_choice(self, view: View, action: Action) -> bool:
        if self._is_muted(view) and action == Pass():
            return False
        if view.ask is Ask.MOVE_IN:
            return _would_empty_a_square(view)  # otherwise it was part of the attack
        skip = forced(view)
        return skip is None or skip.action != action
