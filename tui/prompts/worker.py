"""The prompts of the Worker phase: discarding, trading, and answering a proposal to end the game.

An offer is built in up to three steps, starting from `WorkPrompt`: `RivalPrompt` (left out if
there is only one rival), `GivePrompt` and `AskPrompt`. The rival answers at a `ReplyPrompt`.
"""

from collections.abc import Sequence

from anthill.actions import Accept, Action, Discard, IllegalActionError, Offer, Pass
from anthill.bots.proposals import discard_order, missing_meld_kinds, rivals_with_cards
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.phases.worker import NO_MORE_OFFERS
from anthill.view import View
from tui.prompts.base import (
    MUTE_KEY,
    TRADE_KEY,
    Keys,
    Prompt,
    first_that_fits,
    next_in_cycle,
    number_for_digit,
)
from tui.text import overview, words
from tui.text.narration import describe_offer


def likeliest_trading_partner(view: View) -> int:
    """Return the rival with the most cards, or the first rival if none holds any."""
    candidates = rivals_with_cards(view) or view.rivals()
    return candidates[0]


def _weakest_kind(view: View) -> Kind:
    """Return a kind that a meld lacks, or else the kind whose best card is the lowest."""
    # A hand is sorted by rising level within each kind, so the last card of a kind is its best.
    best_levels = {card.kind: card.level for card in view.hand}
    candidates = missing_meld_kinds(view) or list(Kind)
    return min(candidates, key=lambda kind: best_levels.get(kind, 0))


class WorkPrompt(Prompt):
    """Starts a turn: asks which cards to discard, if any, and lets the player offer a trade."""

    help = (
        f"You have drawn this turn's cards. Press t to offer a rival a trade. If you hold more "
        f"than {HAND_LIMIT} cards, you must then discard down to {HAND_LIMIT}. The cards that you "
        "are least likely to need are marked. To mark or unmark a card, choose its kind with Tab, "
        "and type its number (0 for 10).\n\n"
        "Next, a die is rolled for a random event, such as food, rain or a spider."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        # The cards that the last digit key unmarked, to make room for the card that it marked.
        self._just_unmarked: list[Card] = []

    def preselect(self, proposal: Action) -> None:
        assert isinstance(proposal, Discard)
        self.chosen = list(proposal.cards)
        self.row = self.chosen[0].kind if self.chosen else None

    def take(self, move: Action) -> Prompt:
        if not isinstance(move, Offer):
            self.preselect(move)
            return self
        give_step = GivePrompt(self, move.kind or Kind.FIGHT, move.rival)
        give_step.chosen = list(move.cards)
        ask_step = AskPrompt(give_step)
        ask_step.kind = move.kind
        ask_step.level = move.level
        return ask_step

    def question(self) -> str:
        if not self.view.excess:
            colour = words.COLOURS[self.view.seat]
            return f"Your turn, {colour}. You have drawn your cards. Now roll for a random event."
        still_to_mark = self.view.excess - len(self.chosen)
        if still_to_mark:
            return f"You may keep {HAND_LIMIT} cards: mark {still_to_mark} more to discard."
        discarding = f"Discard {words.cards(sorted(self.chosen))}?"
        return first_that_fits(
            f"{discarding} You may keep only {HAND_LIMIT} cards.",
            discarding,
            f"Discard the {len(self.chosen)} marked cards? You may keep only {HAND_LIMIT}.",
        )

    def in_full(self) -> tuple[str, str]:
        if not self.chosen:
            return super().in_full()
        cards = words.cards(sorted(self.chosen))
        return f"Discard {cards}? You may keep only {HAND_LIMIT} cards.", self.detail()

    def detail(self) -> str:
        view = self.view
        if self._just_unmarked:
            excess = words.count(view.excess, "card")
            return f"You discard only {excess}, so {words.cards(self._just_unmarked)} is unmarked."
        missing_kinds = missing_meld_kinds(view)
        if missing_kinds and view.offers_left and rivals_with_cards(view):
            return f"{overview.describe_missing_kinds(missing_kinds)} You could trade for one."
        if view.excess and view.front():
            return overview.describe_playable_cards(view)
        return ""

    def keys(self) -> Keys:
        if self.view.excess:
            keys = [("Enter", "discard"), ("Tab", "kind"), ("0-9", "mark card")]
        else:
            keys = [("Enter", "roll")]
        if self.view.offers_left and self.view.hand:
            keys.append(TRADE_KEY)
        return keys

    def on_digit(self, digit: int) -> None:
        self._toggle(self._card_for_digit(digit))
        # Only as many cards as must go stay marked: those that were marked last.
        excess = self.view.excess
        self._just_unmarked = self.chosen[:-excess]
        del self.chosen[:-excess]

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "t":
            return self.start_trade()
        return super().on_other_key(key)

    def start_trade(self) -> Prompt:
        """Return the first step of an offer, which asks for the hand's weakest kind."""
        if not self.view.offers_left:
            raise IllegalActionError(NO_MORE_OFFERS)
        if not self.view.hand:
            raise IllegalActionError("You have no card to offer.")
        wanted_kind = _weakest_kind(self.view)
        rivals = self.view.rivals()
        if len(rivals) > 1:
            return RivalPrompt(self, wanted_kind)
        return GivePrompt(self, wanted_kind, rivals[0])

    def confirm(self) -> Action:
        return Discard(tuple(sorted(self.chosen)))

    def decline(self) -> Action:
        return Discard()


class _TradeStep(Prompt):
    """A step in building an offer. Declining abandons the offer, and returns to the first step."""

    help = (
        "You offer a rival one or more cards, in return for one card or as a gift. First choose "
        "the rival, and then the cards that you give. Last, choose the kind of card that you want, "
        "and the lowest number that you would accept. The offer is sent only at the last step. "
        "Backspace goes back a step, and n cancels the trade."
    )

    def __init__(self, earlier: Prompt, wanted_kind: Kind) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier = earlier
        self.wanted_kind = wanted_kind  # what the last step will propose asking for

    def decline(self) -> Prompt:
        return self.first_step()


class RivalPrompt(_TradeStep):
    """Asks which rival to make an offer to."""

    def __init__(self, earlier: Prompt, wanted_kind: Kind) -> None:
        super().__init__(earlier, wanted_kind)
        self.rival = likeliest_trading_partner(self.view)

    def question(self) -> str:
        hand_size = words.count(self.view.colonies[self.rival].hand_size, "card")
        return f"Trade with {self.names[self.rival]}, who holds {hand_size}?"

    def keys(self) -> Keys:
        return [("Enter", "choose"), ("Tab", "another rival"), ("n", "no trade")]

    def on_tab(self, step: int) -> None:
        self.rival = next_in_cycle(self.view.rivals(), self.rival, step)

    def confirm(self) -> Prompt:
        return GivePrompt(self, self.wanted_kind, self.rival)


class GivePrompt(_TradeStep):
    """Asks which cards to offer."""

    def __init__(self, earlier: Prompt, wanted_kind: Kind, rival: int) -> None:
        super().__init__(earlier, wanted_kind)
        spare_card = discard_order(self.view)[0]
        self.rival = rival
        self.chosen = [spare_card]
        self.row = spare_card.kind

    def question(self) -> str:
        if not self.chosen:
            return f"Mark the cards to offer to {self.names[self.rival]}."
        cards = words.cards(sorted(self.chosen))
        return f"Offer to trade your {cards} to {self.names[self.rival]}?"

    def keys(self) -> Keys:
        return [("Enter", "next"), ("Tab", "kind"), ("0-9", "mark card"), ("n", "no trade")]

    def on_digit(self, digit: int) -> None:
        self._toggle(self._card_for_digit(digit))

    def confirm(self) -> Prompt:
        if not self.chosen:
            raise IllegalActionError("Mark a card to offer first.")
        return AskPrompt(self)


class AskPrompt(_TradeStep):
    """Asks what kind of card, and of at least what level, the player wants in return."""

    def __init__(self, earlier: GivePrompt) -> None:
        super().__init__(earlier, earlier.wanted_kind)
        self.rival = earlier.rival
        self.chosen = sorted(earlier.chosen)
        self.kind: Kind | None = self.wanted_kind  # None makes the offer a gift
        self.level = 1

    def question(self) -> str:
        offer = self.confirm()
        return f"Offer {self.names[self.rival]} {describe_offer(offer)}?"

    def detail(self) -> str:
        return "Ask for a kind of card and its minimum number, or for nothing (a gift)."

    def keys(self) -> Keys:
        return [("Enter", "offer"), ("Tab", "kind wanted"), ("0-9", "minimum"), ("n", "no trade")]

    def on_tab(self, step: int) -> None:
        self.kind = next_in_cycle([*Kind, None], self.kind, step)

    def on_digit(self, digit: int) -> None:
        if self.kind is None:
            raise IllegalActionError("A gift asks for nothing back. Press Tab to ask for a card.")
        self.level = number_for_digit(digit)

    def confirm(self) -> Offer:
        return Offer(self.rival, tuple(self.chosen), self.kind, self.level)


class ReplyPrompt(Prompt):
    """Asks whether to accept a rival's offer, and which card to pay with."""

    help = (
        "A rival offers you cards. If the rival wants a card in return, type a number to choose "
        "which, and press y to trade. Enter never gives a card away. Other players learn only how "
        "many cards changed hands. Press m to decline all of this rival's offers from now on, and "
        "M to see them again."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        assert view.offer is not None
        self.offer = view.offer
        self.row = view.offer.kind
        self.chosen = view.payments()[:1]
        is_gift = view.offer.kind is None
        self.can_accept = is_gift or bool(self.chosen)
        self.enter_accepts = False

    def preselect(self, proposal: Action) -> None:
        self.enter_accepts = isinstance(proposal, Accept)

    def take(self, move: Action) -> Prompt:
        """Select the move's card, but do not make Enter accept: only y may give a card away."""
        if isinstance(move, Accept) and move.card:
            self.chosen = [move.card]
        return self

    def question(self) -> str:
        offer = f"{self.names[self.view.turn]} offers {describe_offer(self.offer)}."
        if not self.can_accept:
            return f"{offer} You have no such card."
        if not self.enter_accepts:
            return f"{offer} Decline?"
        if self.chosen:
            return f"{offer} Give {words.cards(self.chosen)}?"
        return f"{offer} Take the gift?"

    def keys(self) -> Keys:
        keys = [("Enter", "accept" if self.enter_accepts else "decline")]
        if self.can_accept and not self.enter_accepts:
            keys.append(("y", self._describe_accepting()))
        if self.chosen:
            keys.append(("0-9", "card"))
        if self.enter_accepts:
            keys.append(("n", "decline"))
        keys.append(MUTE_KEY)
        return keys

    def _describe_accepting(self) -> str:
        if not self.chosen:
            return "accept"
        return f"accept, and give {words.cards(self.chosen)}"

    def on_tab(self, step: int) -> None:
        raise IllegalActionError("The rival has set the terms. You can accept or decline.")

    def on_digit(self, digit: int) -> None:
        card = self._card_for_digit(digit)
        if not self.offer.paid_by(card):
            raise IllegalActionError(
                f"The offer asks for a {card.kind} {self.offer.level} or better."
            )
        self.chosen = [card]

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "y":
            return self._acceptance()
        return super().on_other_key(key)

    def confirm(self) -> Action:
        return self._acceptance() if self.enter_accepts else Pass()

    def _acceptance(self) -> Accept:
        payment = self.chosen[0] if self.chosen else None
        return Accept(payment)


class CallPrompt(Prompt):
    """Asks whether to agree to a rival's proposal to stop the game and score it."""

    help = (
        "If every player still in the game agrees, the game ends now. The player with the most "
        "squares wins, and a tie goes to the one with the most ants."
    )

    def take(self, move: Action) -> Prompt:
        """Change nothing, because only y may agree to end the game."""
        return self

    def question(self) -> str:
        return f"{self.names[self.view.turn]} wants to end the game now and score it. Play on?"

    def detail(self) -> str:
        view = self.view
        own_squares = words.count(len(view.squares(view.seat)), "square")
        best_rivals_squares = max(len(view.squares(seat)) for seat in view.rivals())
        return f"You hold {own_squares}, and your strongest rival holds {best_rivals_squares}."

    def keys(self) -> Keys:
        return [("Enter", "play on"), ("y", "stop and score")]

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "y":
            return Accept()
        return super().on_other_key(key)

    def confirm(self) -> Action:
        return Pass()
