"""Choosing a meld, and placing its brood."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from anthill.actions import Action, IllegalActionError, Meld, Pass
from anthill.board import square_name
from anthill.bots.judgement import best_meld, fill_tokens, spread
from anthill.cards import Kind
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.nest import MELD_KINDS, TOKEN_NAMES, totals, why_meld_is_illegal
from anthill.phases.scout import REGROUP_CARDS
from anthill.view import View
from tui.prompts.base import Keys, Mark, Prompt, cycled
from tui.text import overview, words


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
        self.regrouping = False  # Enter passes up a meld that is too small

    def preselect(self, proposal: Action) -> None:
        self.regrouping = self.view.options.regroup and self.brood > 0 and proposal == Pass()

    def take(self, move: Action) -> Prompt:
        if not isinstance(move, Meld):
            return super().take(move)
        self.chosen, self.tokens, self.regrouping = list(move.cards), move.tokens, False
        return PlacePrompt(self, move.places) if self.brood else self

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
        if self.regrouping:
            brood = words.count(self.brood, "ant")
            return f"Regroup, and draw {REGROUP_CARDS} cards? A meld would hatch only {brood}."
        sums = []
        results = totals(self.chosen, self.tokens, self.view.rain)
        for card, tokens, total in zip(self.chosen, self.tokens, results, strict=True):
            working = f"+{tokens}" if tokens else ""
            if self.view.rain and card.kind is Kind.DIG:
                working = f"-{min(RAIN_PENALTY, card.level)} rain{working}"
            sums.append(words.card(card) + (f"{working}={total}" if working else ""))
        start = f"Hatch {words.count(self.brood, 'ant')}?" if self.brood else "Nothing hatches."
        return f"{start} The lowest of {', '.join(sums)}."

    def _wasted_tokens(self) -> int:
        sums = totals(self.chosen, self.tokens, self.view.rain) if self.brood else ()
        return sum(min(n, total - self.brood) for n, total in zip(self.tokens, sums, strict=False))

    def detail(self) -> str:
        empty = [site for site in self.view.sites() if not self.view.ants[site]]
        facts = [f"{words.count(len(empty), 'new square')} in reach."] if self.chosen else []
        if wasted := self._wasted_tokens():
            facts.insert(0, f"{words.count(wasted, 'token')} would add nothing to the brood.")
        if self.view.options.regroup and not self.regrouping:
            facts.append(f"With no meld you regroup, and draw {REGROUP_CARDS} cards.")
        return " ".join(facts)

    def keys(self) -> Keys:
        if not self.chosen:
            return [("Enter", "end turn")]
        editing = [("Tab", "kind"), ("1-0", "card"), ("+/-", "token")]
        regroups = self.view.options.regroup
        if not self.brood:
            return [("Enter", "end turn"), *editing, ("y", "meld anyway")]
        if self.regrouping:
            return [("Enter", "regroup"), ("y", "hatch")]
        return [("Enter", "hatch"), *editing, ("n", "regroup" if regroups else "skip")]

    def press(self, key: str) -> Action | Prompt:
        self.regrouping = self.regrouping and key == "enter"  # any other key is about the meld
        return super().press(key)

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
        return PlacePrompt(self) if self.brood and not self.regrouping else Pass()


class PlacePrompt(Prompt):
    help = (
        "New ants go on your own squares, or on empty ones next to them: those are dotted. A "
        "spread is proposed. To move one ant, press m, its number and an arrow; x clears them all. "
        "Move with the arrows or Tab; a digit sets that "
        "square's share, + and - change it, a puts all there, and f spreads whatever is left."
    )

    def __init__(self, earlier: MeldPrompt, places: Sequence[tuple[int, int]] = ()) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier, self.meld, self.brood = earlier, earlier.meld, earlier.brood
        self.chosen, self.tokens = earlier.chosen, earlier.tokens
        self.sites = self.view.sites()
        self.shares = Counter(dict(places or spread(self.view, self.brood)))
        self.cursor = next(iter(self.shares))
        self.carrying = False  # the next arrow moves an ant from under the cursor

    @property
    def left(self) -> int:
        return self.brood - self.shares.total()

    def question(self) -> str:
        if self.carrying:
            ants = (f"{n % 10}:{square_name(s)}" for n, s in enumerate(sorted(self.shares)[:10], 1))
            return f"An arrow moves an ant from {square_name(self._site())}. Or: {' '.join(ants)}"
        where = words.places(sorted(self.shares.items()))
        if len(self.shares) == 1 and not self.left:  # the number is said once
            where = square_name(*self.shares)
        if self.left < 0:
            return f"{-self.left} too many: you hatch {self.brood}. So far: {where}."
        if self.left:
            so_far = f" So far: {where}." if where else ""
            return f"{self.left} of {words.count(self.brood, 'ant')} left to place.{so_far}"
        return f"Place {words.count(self.brood, 'ant')} on {where}?"

    def detail(self) -> str:
        after = self._view_after()
        return overview.in_danger(after) if after.front() else ""

    def _view_after(self) -> View:
        """The board as it would be with the shares so far."""
        view, colonies = self.view, list(self.view.colonies)
        held = colonies[view.seat].held | sum(1 << square for square in self.shares)
        colonies[view.seat] = colonies[view.seat]._replace(held=held)
        ants = tuple(ants + self.shares[square] for square, ants in enumerate(view.ants))
        return view._replace(ants=ants, colonies=tuple(colonies))

    def keys(self) -> Keys:
        if self.carrying:
            return [
                ("arrows", "move it"),
                ("1-0", "another ant"),
                ("m", "leave it"),
                ("Enter", "place"),
            ]
        editing = [("m", "move one"), ("arrows", "square"), ("0-9 +/-", "ants"), ("x", "clear")]
        if self.left < 0:
            return editing
        return [("f", "fill the rest") if self.left else ("Enter", "place"), *editing]

    def marks(self) -> dict[int, Mark]:
        return dict.fromkeys(self.sites, Mark.OPEN)

    def changes(self) -> dict[int, int]:
        return self.shares

    def tab(self, step: int) -> None:
        self.cursor = cycled(
            sorted(self.shares) if self.carrying else self.sites, self.cursor, step
        )

    def point(self, square: int) -> None:
        if self.carrying:
            source, target = self._site(), self._site(square)
            self.shares = self.shares - Counter([source]) + Counter([target])
        self.cursor, self.carrying = square, False

    def press(self, key: str) -> Action | Prompt:
        was_carrying, ants = self.carrying, sorted(self.shares)
        if was_carrying and key.isdigit():
            if (number := int(key) or 10) > len(ants):
                raise IllegalActionError(f"The ants are numbered from 1 to {len(ants)}.")
            self.cursor = ants[number - 1]
            return self
        if key == "m" and ants:
            self.carrying = not was_carrying
            self.cursor = self.cursor if self.cursor in ants else ants[0]
            return self
        self.carrying = was_carrying and key.endswith("tab")
        return self if was_carrying and key == "backspace" else super().press(key)

    def _site(self, square: int | None = None) -> int:
        view, square = self.view, self.cursor if square is None else square
        assert square is not None
        if square not in self.sites:
            raise IllegalActionError(why_meld_is_illegal(square, view.yard.slab, view.occupied()))
        return square

    def digit(self, digit: int) -> None:
        square = self._site()
        if digit > self.brood:
            raise IllegalActionError(f"This meld hatches only {self.brood}.")
        self.shares[square] = digit
        self.shares = +self.shares  # without the squares that get none

    def letter(self, key: str) -> Action | Prompt:
        if key in ("+", "-"):
            self.digit(self.shares[self._site()] + (1 if key == "+" else -1))
        elif key == "a":
            self.shares = Counter({self._site(): self.brood})
        elif key == "x":
            self.shares = Counter()
        elif key == "f":
            left = max(0, self.left)
            rest = spread(self.view, left, avoid=self.shares) or spread(self.view, left)
            self.shares.update(dict(rest))
        else:
            return super().letter(key)
        return self

    def confirm(self) -> Meld:
        if self.left < 0:
            raise IllegalActionError(f"{-self.left} too many: - takes one off, and x clears all.")
        if self.left:
            raise IllegalActionError(
                f"{self.left} left to place: + adds one here, f fills the rest."
            )
        return replace(self.meld, places=tuple(sorted(self.shares.items())))
