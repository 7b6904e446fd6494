"""Discarding, trading, and calling the game."""

from collections.abc import Sequence

from anthill.actions import Accept, Action, Discard, IllegalActionError, Offer, Pass
from anthill.bots.proposals import could_pay, lacking, spare_first
from anthill.cards import HAND_LIMIT, Card, Kind
from anthill.phases.worker import NO_MORE_OFFERS
from anthill.view import View
from tui.prompts.base import Keys, Prompt, cycled
from tui.text import overview, words
from tui.text.narration import terms_of

_TRADING = (
    "A trade is cards for one card, or a gift. Choose the rival, then what you give, then the kind "
    "and least level that you ask. Nothing is sent until the last Enter, and Backspace steps back."
)


class WorkPrompt(Prompt):
    help = (
        f"You have drawn your cards. You may offer a trade, and then keep {HAND_LIMIT} at most. "
        "The weakest are marked: Tab picks a kind, and a digit marks or unmarks that level."
    )

    _unmarked: Sequence[Card] = ()  # by the last key, to make room for a new mark

    def take(self, move: Action) -> Prompt:
        if not isinstance(move, Offer):
            self.preselect(move)
            return self
        give = GivePrompt(self, move.kind or Kind.FIGHT, move.rival)
        give.chosen = list(move.cards)
        ask = AskPrompt(give)
        ask.kind, ask.level = move.kind, move.level
        return ask

    def preselect(self, proposal: Action) -> None:
        assert isinstance(proposal, Discard)
        self.chosen = list(proposal.cards)
        self.row = self.chosen[0].kind if self.chosen else None

    def question(self) -> str:
        if not self.view.excess:
            colour = words.COLOURS[self.view.seat]
            return f"Your turn, {colour}. Your cards are drawn: now roll for the event."
        if missing := self.view.excess - len(self.chosen):
            return f"You may keep {HAND_LIMIT} cards: mark {missing} more to discard."
        return f"Keep {HAND_LIMIT}: discard {words.cards(sorted(self.chosen))}?"

    def detail(self) -> str:
        view = self.view
        if self._unmarked:
            goes = words.count(view.excess, "card")
            return f"You discard only {goes}, so {words.cards(self._unmarked)} is unmarked."
        if (kinds := lacking(view)) and view.offers_left and could_pay(view):
            return f"{overview.lacks(kinds)} You could trade for one."
        return overview.playable(view) if view.excess and view.front() else ""

    def keys(self) -> Keys:
        trade = [("t", "trade")] if self.view.offers_left and self.view.hand else []
        if not self.view.excess:
            return [("Enter", "roll"), *trade]
        return [("Enter", "discard"), ("Tab", "kind"), ("1-0", "mark"), *trade]

    def digit(self, digit: int) -> None:
        self.toggle(self.card(digit))
        self._unmarked = self.chosen[: -self.view.excess]
        del self.chosen[: -self.view.excess]

    def confirm(self) -> Action:
        return Discard(tuple(sorted(self.chosen)))

    def decline(self) -> Action:
        return Discard()

    def letter(self, key: str) -> Action | Prompt:
        return self.start_trade() if key == "t" else super().letter(key)

    def start_trade(self, wish: Kind | None = None) -> Prompt:
        """`wish` is the kind to propose asking for; by default, the hand's weakest."""
        if not self.view.offers_left:
            raise IllegalActionError(NO_MORE_OFFERS)
        if not self.view.hand:
            raise IllegalActionError("You have no card to offer.")
        rivals = self.view.rivals()
        if wish is None:
            best = {card.kind: card.level for card in self.view.hand}
            wish = min(lacking(self.view) or Kind, key=lambda kind: best.get(kind, 0))
        return RivalPrompt(self, wish) if len(rivals) > 1 else GivePrompt(self, wish, rivals[0])


class _TradeStep(Prompt):
    help = _TRADING

    def __init__(self, earlier: Prompt, wish: Kind) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier, self.wish = earlier, wish

    def decline(self) -> Prompt:
        return self.first_step()


class RivalPrompt(_TradeStep):
    def __init__(self, earlier: Prompt, wish: Kind) -> None:
        super().__init__(earlier, wish)
        self.rival = [*could_pay(self.view), *self.view.rivals()][0]

    def question(self) -> str:
        held = words.count(self.view.colonies[self.rival].hand_size, "card")
        return f"Trade with {self.names[self.rival]}, who holds {held}?"

    def keys(self) -> Keys:
        return [("Enter", "choose"), ("Tab", "another rival"), ("n", "no trade")]

    def tab(self, step: int) -> None:
        self.rival = cycled(self.view.rivals(), self.rival, step)

    def confirm(self) -> Prompt:
        return GivePrompt(self, self.wish, self.rival)


class GivePrompt(_TradeStep):
    def __init__(self, earlier: Prompt, wish: Kind, rival: int) -> None:
        super().__init__(earlier, wish)
        self.rival, self.chosen = rival, spare_first(self.view)[:1]
        self.row = self.chosen[0].kind

    def question(self) -> str:
        return (
            f"Offer to trade your {words.cards(sorted(self.chosen))} to {self.names[self.rival]}?"
        )

    def keys(self) -> Keys:
        return [("Enter", "next"), ("Tab", "kind"), ("1-0", "mark"), ("n", "no trade")]

    def digit(self, digit: int) -> None:
        self.toggle(self.card(digit))

    def confirm(self) -> Prompt:
        if not self.chosen:
            raise IllegalActionError("Mark a card to offer first.")
        return AskPrompt(self)


class AskPrompt(_TradeStep):
    def __init__(self, earlier: GivePrompt) -> None:
        super().__init__(earlier, earlier.wish)
        self.rival, self.chosen = earlier.rival, sorted(earlier.chosen)
        self.kind: Kind | None = self.wish
        self.level = 1

    def question(self) -> str:
        return f"Offer {self.names[self.rival]} {terms_of(self.confirm())}?"

    def keys(self) -> Keys:
        return [("Enter", "offer"), ("Tab", "kind or gift"), ("1-0", "level"), ("n", "no trade")]

    def tab(self, step: int) -> None:
        self.kind = cycled([*Kind, None], self.kind, step)

    def digit(self, digit: int) -> None:
        self.level = digit or 10

    def confirm(self) -> Offer:
        return Offer(self.rival, tuple(self.chosen), self.kind, self.level)


class ReplyPrompt(Prompt):
    help = (
        "A rival offers you cards. If they ask for one in return, only y gives it, and a digit "
        "picks which. The other colonies learn only how many cards moved. m declines all of this "
        "rival's offers from now on, and M hears them again."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        assert view.offer is not None
        self.offer, self.row = view.offer, view.offer.kind
        self.chosen = view.payments()[:1]
        self.possible = self.row is None or bool(self.chosen)
        self.willing = False

    def preselect(self, proposal: Action) -> None:
        self.willing = isinstance(proposal, Accept)

    def question(self) -> str:
        offer = f"{self.names[self.view.turn]} offers {terms_of(self.offer)}."
        if not self.possible:
            return f"{offer} You have none."
        pay = f"Give {words.cards(self.chosen)}?" if self.chosen else "Take it?"
        return f"{offer} {pay if self.willing else 'Decline?'}"

    def take(self, move: Action) -> Prompt:
        """Even so, Enter gives no card away."""
        if isinstance(move, Accept) and move.card:
            self.chosen = [move.card]
        return self

    def keys(self) -> Keys:
        card = [("1-0", "card")] if self.chosen else []
        if self.willing:
            return [("Enter", "accept"), *card, ("n", "decline"), ("m", "mute")]
        accept = [("y", f"give {words.cards(self.chosen)}")] if self.possible else []
        return [("Enter", "decline"), *accept, *card, ("m", "mute")]

    def tab(self, step: int) -> None:
        """The rival has named the kind."""

    def digit(self, digit: int) -> None:
        if not self.offer.paid_by(card := self.card(digit)):
            raise IllegalActionError(f"They ask for level {self.offer.level} or better.")
        self.chosen = [card]

    def confirm(self) -> Action:
        return Accept(*self.chosen) if self.willing else Pass()

    def letter(self, key: str) -> Action | Prompt:
        return Accept(*self.chosen) if key == "y" else super().letter(key)


class CallPrompt(Prompt):
    help = "If every living colony agrees, the game ends now: most squares wins, then most ants."

    def question(self) -> str:
        view = self.view
        best = max(len(view.squares(seat)) for seat in view.rivals())
        score = f"You hold {words.count(len(view.squares(view.seat)), 'square')} against {best}."
        return f"{self.names[view.turn]} wants to stop and score. {score} Play on?"

    def keys(self) -> Keys:
        return [("Enter", "play on"), ("y", "stop and score")]

    def take(self, move: Action) -> Prompt:
        return self

    def confirm(self) -> Action:
        return Pass()

    def letter(self, key: str) -> Action | Prompt:
        return Accept() if key == "y" else super().letter(key)
