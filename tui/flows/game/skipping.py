"""Skipping the steps that have only one possible answer.

The engine still asks for these decisions, and `Skipper` supplies the answer for the player.

In a game with several people, an instant pass would tell the others what a hand lacks. So a step is
then skipped only if everyone can tell that it is forced, unless the player turns on the Quick pass
setting.
"""

from collections.abc import Collection
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Call, Discard, Pass
from anthill.board import square_name
from anthill.bots.proposals import missing_meld_kinds, rivals_with_cards
from anthill.cards import DECK, Kind
from anthill.phases.worker import MAX_OFFERS_PER_TURN
from anthill.view import View
from tui.text import words


class Skip(NamedTuple):
    """An answer that is played without asking the player."""

    action: Action
    # The reason to show in the log. It is empty if the player chose this answer in advance.
    why: str


def forced_answer(view: View) -> Skip | None:
    """Return the only answer that this hand has, leaving aside trading and giving up."""
    fighters = view.cards(Kind.FIGHT)
    match view.ask:
        case Ask.WORK if not view.excess:
            return Skip(Discard(), "Nothing to discard")
        case Ask.TRADE if view.offer and view.offer.kind is not None and not view.payments():
            wanted = f"{view.offer.kind} {view.offer.level} or better"
            return Skip(Pass(), f"No trade: you have no {wanted} to give")
        case Ask.FIGHT if fighters and view.options.march and view.steps():
            return None  # a march is possible, even if an attack is not
        case Ask.FIGHT | Ask.PRESS if not view.attacks():
            if not fighters:
                return Skip(Pass(), "No attack: you have no Fight card")
            return Skip(Pass(), "No attack: your stacks by the enemy are too small for your cards")
        case Ask.DEFEND if view.attack and not view.fighters(view.attack.target):
            if not fighters:
                return Skip(Pass(), "No defence: you have no Fight card")
            square = square_name(view.attack.target)
            return Skip(Pass(), f"No defence: your stack on {square} is too small for your cards")
        case Ask.NEST if missing_meld_kinds(view):
            kinds = words.listed(map(str, missing_meld_kinds(view)), "or")
            return Skip(Pass(), f"No hatching: you have no {kinds} card")
    return None


def is_forced_for_any_hand(view: View) -> bool:
    """Whether everyone can see that a forced step is forced, so that skipping it tells nothing."""
    if view.ask is Ask.WORK:
        return True  # everyone knows a hand's size
    if view.ask is Ask.TRADE:
        return False  # an offer's terms are private
    possible_cards = tuple(card for card in DECK if card not in view.discard)
    return forced_answer(view._replace(hand=possible_cards)) is not None


def _would_empty_a_square(view: View) -> bool:
    """Whether moving in after this attack would take the last ant off the attacker's square."""
    return view.attack is not None and view.ants[view.attack.source] == 1


class Skipper:
    """Decides which steps a player is spared, and remembers what they have asked for in advance.

    `people` holds the seats that are played by people rather than bots.
    """

    def __init__(self, people: Collection[int], quick_pass: bool) -> None:
        self._people = people
        self._quick_pass = quick_pass
        self._hands_are_secret = len(people) > 1 and not quick_pass
        self._has_had_a_turn: set[int] = set()
        # Whether the player chose to move in after the current attack. None means they must be
        # asked.
        self.moving_in: bool | None = None
        # Pairs of a seat at this keyboard and a rival whose trade offers that seat has muted.
        self.muted: set[tuple[int, int]] = set()
        self.trading: set[int] = set()  # seats that want to trade at their next Worker phase
        # The seats that will propose to stop the game at their next Worker phase.
        self.calling: set[int] = set()

    def skip(self, view: View) -> Skip | None:
        """Return the answer to play unasked, or None to ask. Call it once for each decision."""
        if view.ask is Ask.WORK:
            if view.seat in self.calling and not view.called:
                self.calling.remove(view.seat)
                return Skip(Call(), "")
            is_first_turn = view.seat not in self._has_had_a_turn
            self._has_had_a_turn.add(view.seat)
            if is_first_turn or self._should_stop_for_trade(view):
                return None
        if view.ask is Ask.MOVE_IN:
            if self.moving_in is False:
                return Skip(Pass(), "")
            if self.moving_in and not _would_empty_a_square(view):
                return Skip(Accept(), "")
        if self._is_muted(view):
            return Skip(Pass(), "No trade: you have muted this rival's offers")

        skip = forced_answer(view)
        if skip and self._hands_are_secret and not is_forced_for_any_hand(view):
            return None
        return skip

    def was_a_choice(self, view: View, action: Action) -> bool:
        """Whether a past action was the player's own choice, and so one to take back."""
        if self._is_muted(view) and action == Pass():
            return False
        if view.ask is Ask.MOVE_IN:
            return _would_empty_a_square(view)  # otherwise it was part of the attack
        skip = forced_answer(view)
        return skip is None or skip.action != action

    def _should_stop_for_trade(self, view: View) -> bool:
        """Whether to prompt in the Worker phase, even with nothing to discard, to allow a trade."""
        is_in_mid_trade = 0 < view.offers_left < MAX_OFFERS_PER_TURN
        if is_in_mid_trade or view.seat in self.trading:
            return True
        if self._quick_pass or not view.offers_left:
            return False
        # Against people, always stop. Stopping only when a card is missing would reveal the hand.
        if any(rival in self._people for rival in view.rivals()):
            return True
        return bool(missing_meld_kinds(view) and rivals_with_cards(view))

    def _is_muted(self, view: View) -> bool:
        return view.ask is Ask.TRADE and (view.seat, view.turn) in self.muted
