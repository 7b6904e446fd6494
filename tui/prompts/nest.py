"""Choosing a meld, and placing its brood."""

from collections.abc import Sequence
from dataclasses import replace

from anthill.actions import Action, IllegalActionError, Meld, Pass
from anthill.board import square_name
from anthill.bots.judgement import best_meld, fill_tokens, spread
from anthill.cards import Kind
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.nest import MELD_KINDS, TOKEN_NAMES, totals, why_not
from anthill.view import View
from tui.prompts.base import Keys, Mark, Prompt, cycled
from tui.text import words


class MeldPrompt(Prompt):
    help = (
        "A meld is a Forage, a Dig and a Breed card, and the lowest of the three is your brood. "
        "A token adds 1 to the card of its kind; Food tokens go with Forage. Tab picks a kind, a "
        "digit swaps its card, and + and - spend more or fewer of its tokens."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        if meld := best_meld(view):
            self.chosen, self.tokens, self.row = list(meld.cards), meld.tokens, Kind.FORAGE

    @property
    def meld(self) -> Meld:
        forage, dig, breed = self.chosen
        return Meld((forage, dig, breed), self.tokens)

    @property
    def brood(self) -> int:
        return self.view.brood(self.chosen, self.tokens) if self.chosen else 0

    def question(self) -> str:
        if not self.chosen:
            lacking = words.listed((str(k) for k in MELD_KINDS if not self.view.cards(k)), "or")
            return f"No meld: it takes a Forage, a Dig and a Breed card. You have no {lacking}."
        sums = []
        results = totals(self.chosen, self.tokens, self.view.rain)
        for card, tokens, total in zip(self.chosen, self.tokens, results, strict=True):
            working = f"+{tokens}" if tokens else ""
            if self.view.rain and card.kind is Kind.DIG:
                working = f"-{min(RAIN_PENALTY, card.level)} rain{working}"
            sums.append(words.card(card) + (f"{working}={total}" if working else ""))
        start = f"Hatch {words.count(self.brood, 'ant')}?" if self.brood else "Nothing hatches."
        return f"{start} The lowest of {', '.join(sums)}."

    def keys(self) -> Keys:
        if not self.chosen:
            return [("Enter", "end turn")]
        editing = [("Tab", "kind"), ("1-0", "card"), ("+/-", "token")]
        if not self.brood:
            return [("Enter", "end turn"), *editing, ("y", "meld anyway")]
        return [("Enter", "hatch"), *editing, ("n", "skip")]

    def tab(self, step: int) -> None:
        if self.chosen:
            self.row = cycled(MELD_KINDS, self.row, step)

    def digit(self, digit: int) -> None:
        card = self.card(digit)
        self.chosen[card.kind] = card
        self.tokens = fill_tokens(self.view, self.meld.cards).tokens

    def letter(self, key: str) -> Action | Prompt:
        if key == "y" and self.chosen and not self.brood:
            return self.meld
        if key not in ("+", "-") or self.row is None:
            return super().letter(key)
        tokens, owned = list(self.tokens), self.view.tokens[self.row]
        if key == "+" and tokens[self.row] == owned:
            have = words.count(owned, f"{TOKEN_NAMES[self.row]} token")
            raise IllegalActionError(f"You have {have}, and only those add to a {self.row} card.")
        tokens[self.row] = max(0, tokens[self.row] + (1 if key == "+" else -1))
        self.tokens = (tokens[0], tokens[1], tokens[2])
        return self

    def confirm(self) -> Action | Prompt:
        return PlacePrompt(self) if self.brood else Pass()


class PlacePrompt(Prompt):
    help = (
        "New ants go on your own squares, or on empty ones next to them: those are dotted. A "
        "spread is proposed. Move with the arrows or Tab; a digit sets that square's share, + and "
        "- change it, and a puts all there. The other squares adjust by themselves."
    )

    def __init__(self, earlier: MeldPrompt) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier, self.meld, self.brood = earlier, earlier.meld, earlier.brood
        self.chosen, self.tokens = earlier.chosen, earlier.tokens
        self.sites = self.view.sites()
        self._set: dict[int, int] = {}  # the player's own choices, oldest first
        self.shares = dict(spread(self.view, self.brood))
        self.cursor, self._adjusted = next(iter(self.shares)), ""

    def question(self) -> str:
        if left := self.brood - sum(self.shares.values()):
            return f"{left} of your {words.count(self.brood, 'ant')} still need a square."
        where = words.places(self.confirm().places)
        return f"Place {words.count(self.brood, 'ant')} on {where}?{self._adjusted}"

    def keys(self) -> Keys:
        return [("Enter", "place"), ("arrows", "square"), ("0-9 +/-", "ants"), ("Bksp", "back")]

    def marks(self) -> dict[int, Mark]:
        return dict.fromkeys(self.sites, Mark.OPEN)

    def changes(self) -> dict[int, int]:
        return self.shares

    def tab(self, step: int) -> None:
        self.cursor = cycled(self.sites, self.cursor, step)

    def digit(self, digit: int) -> None:
        view, square = self.view, self.cursor
        assert square is not None
        if square not in self.sites:
            raise IllegalActionError(why_not(square, view.yard.slab, view.occupied()))
        self._set.pop(square, None)
        self._set[square] = max(0, min(digit, self.brood))
        for older in self._set:
            over = sum(self._set.values()) - self.brood
            self._set[older] -= max(0, min(over, self._set[older]))
        rest = spread(view, self.brood - sum(self._set.values()), avoid=self._set)
        before, self.shares = self.shares, {s: n for s, n in (*self._set.items(), *rest) if n}
        changes = {s: self.shares.get(s, 0) - before.get(s, 0) for s in self.sites if s != square}
        moved = ", ".join(f"{square_name(s)} {change:+}" for s, change in changes.items() if change)
        self._adjusted = f" ({moved})" if moved else ""

    def letter(self, key: str) -> Action | Prompt:
        here = self.shares.get(self.cursor or 0, 0)
        wanted = {"+": here + 1, "-": here - 1, "a": self.brood}.get(key)
        if wanted is None:
            return super().letter(key)
        self.digit(wanted)
        return self

    def confirm(self) -> Meld:
        return replace(self.meld, places=tuple(sorted(self.shares.items())))
