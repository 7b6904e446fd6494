"""The prompts of the Nest phase: choosing a meld, and placing its brood.

A *meld* is a Forage, a Dig and a Breed card played together, and its *brood* is the ants that it
hatches. A *site* is a square on which they may hatch, and a square's *share* is how many go there.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from anthill.actions import Action, IllegalActionError, Meld, Pass
from anthill.board import square_name
from anthill.bots.judgement import best_meld, fill_tokens, place_brood
from anthill.cards import Card, Kind
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.nest import MELD_KINDS, TOKEN_NAMES, explain_illegal_site, meld_totals
from anthill.phases.scout import REGROUP_CARDS
from anthill.view import View
from tui.prompts.base import Keys, Mark, Prompt, next_in_cycle, number_for_digit
from tui.text import overview, words

_MAX_NUMBERED_SQUARES = 10  # one for each digit key


def fill_shares(view: View, shares: Counter[int], brood: int) -> None:
    """Add a brood's unplaced ants to `shares`, preferring squares that have no share yet."""
    unplaced = max(0, brood - shares.total())
    places = place_brood(view, unplaced, avoid=shares)
    if not places:
        places = place_brood(view, unplaced)
    shares.update(dict(places))


class MeldPrompt(Prompt):
    """Asks which cards and tokens to meld.

    `chosen` holds a Forage, a Dig and a Breed card in that order, or nothing if the hand lacks one.
    """

    help = (
        "A meld is a Forage, a Dig and a Breed card, and the lowest of the three is your brood. "
        "A token adds 1 to the card of its kind; Food tokens go with Forage. Tab picks a kind, a "
        "digit swaps its card, and + and - spend more or fewer of its tokens."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        # Whether Enter passes up a small meld to draw cards instead, under the `regroup` rule.
        self.regrouping = False
        meld = best_meld(view)
        if meld:
            self.chosen = list(meld.cards)
            self.tokens = meld.tokens
            self.row = Kind.FORAGE

    def preselect(self, proposal: Action) -> None:
        self.regrouping = self.view.options.regroup and self.brood > 0 and proposal == Pass()

    def take(self, move: Action) -> Prompt:
        if not isinstance(move, Meld):
            return super().take(move)
        self.chosen = list(move.cards)
        self.tokens = move.tokens
        self.regrouping = False
        if self.brood:
            return PlacePrompt(self, move.places)
        return self

    @property
    def meld(self) -> Meld:
        """The selected meld, with none of its ants placed yet."""
        forage, dig, breed = self.chosen
        return Meld((forage, dig, breed), self.tokens)

    @property
    def brood(self) -> int:
        """How many ants the selected meld would hatch."""
        if not self.chosen:
            return 0
        return self.view.brood(self.chosen, self.tokens)

    def question(self) -> str:
        if not self.chosen:
            missing_kinds = [str(kind) for kind in MELD_KINDS if not self.view.cards(kind)]
            missing = words.listed(missing_kinds, "or")
            return f"No meld: it takes a Forage, a Dig and a Breed card. You have no {missing}."
        brood = words.count(self.brood, "ant")
        if self.regrouping:
            return f"Regroup, and draw {REGROUP_CARDS} cards? A meld would hatch only {brood}."
        card_totals = meld_totals(self.chosen, self.tokens, self.view.rain)
        sums = [
            self._describe_sum(card, tokens, total)
            for card, tokens, total in zip(self.chosen, self.tokens, card_totals, strict=True)
        ]
        outcome = f"Hatch {brood}?" if self.brood else "Nothing hatches."
        return f"{outcome} The lowest of {', '.join(sums)}."

    def _describe_sum(self, card: Card, tokens: int, total: int) -> str:
        """Show how a card's total comes about, as in "Dig 7-3 rain+1=5"."""
        adjustments = ""
        if self.view.rain and card.kind is Kind.DIG:
            adjustments += f"-{min(RAIN_PENALTY, card.level)} rain"
        if tokens:
            adjustments += f"+{tokens}"
        if not adjustments:
            return words.card(card)
        return f"{words.card(card)}{adjustments}={total}"

    def _count_wasted_tokens(self) -> int:
        """Count the tokens that lift a card above the lowest one, and so hatch nothing."""
        if not self.brood:
            return 0
        card_totals = meld_totals(self.chosen, self.tokens, self.view.rain)
        wasted = 0
        for tokens, total in zip(self.tokens, card_totals, strict=True):
            wasted += min(tokens, total - self.brood)
        return wasted

    def detail(self) -> str:
        facts = []
        wasted = self._count_wasted_tokens()
        if wasted:
            facts.append(f"{words.count(wasted, 'token')} would add nothing to the brood.")
        if self.chosen:
            empty_sites = [site for site in self.view.sites() if not self.view.ants[site]]
            facts.append(f"{words.count(len(empty_sites), 'new square')} in reach.")
        if self.view.options.regroup and not self.regrouping:
            facts.append(f"With no meld you regroup, and draw {REGROUP_CARDS} cards.")
        return " ".join(facts)

    def keys(self) -> Keys:
        if not self.chosen:
            return [("Enter", "end turn")]
        editing = [("Tab", "kind"), ("1-0", "card"), ("+/-", "token")]
        if not self.brood:
            return [("Enter", "end turn"), *editing, ("y", "meld anyway")]
        if self.regrouping:
            return [("Enter", "regroup"), ("y", "hatch")]
        declining = "regroup" if self.view.options.regroup else "skip"
        return [("Enter", "hatch"), *editing, ("n", declining)]

    def press(self, key: str) -> Action | Prompt:
        if key != "enter":
            self.regrouping = False  # any other key shows that the player is weighing the meld
        return super().press(key)

    def on_tab(self, step: int) -> None:
        if self.chosen:
            self.row = next_in_cycle(MELD_KINDS, self.row, step)

    def on_digit(self, digit: int) -> None:
        card = self._card_for_digit(digit)
        # A kind's value is also its index in `chosen` and in `tokens`.
        self.chosen[card.kind] = card
        self.tokens = fill_tokens(self.view, self.meld.cards).tokens

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "y" and self.chosen and not self.brood:
            return self.meld
        if key == "+" and self.row is not None:
            self._change_tokens(self.row, 1)
        elif key == "-" and self.row is not None:
            self._change_tokens(self.row, -1)
        else:
            return super().on_other_key(key)
        return self

    def _change_tokens(self, kind: Kind, change: int) -> None:
        tokens = list(self.tokens)
        owned = self.view.tokens[kind]
        if change > 0 and tokens[kind] == owned:
            supply = words.count(owned, f"{TOKEN_NAMES[kind]} token")
            raise IllegalActionError(f"You have {supply}, and only those add to a {kind} card.")
        tokens[kind] = max(0, tokens[kind] + change)
        food, dig, breed = tokens
        self.tokens = (food, dig, breed)

    def confirm(self) -> Action | Prompt:
        if self.brood and not self.regrouping:
            return PlacePrompt(self)
        return Pass()


class PlacePrompt(Prompt):
    """Asks how to share a meld's brood among squares.

    It has two modes. Usually, arrows move the cursor and other keys change that square's share.
    After m it is `carrying`: a digit or Tab picks one of the squares that have a share, and the
    next arrow moves one ant from there and returns to the usual mode.
    """

    help = (
        "New ants go on your own squares, or on empty ones next to them: those are dotted. A "
        "spread is proposed. To move one ant, press m, its number and an arrow; x clears them all. "
        "Move with the arrows or Tab; a digit sets that "
        "square's share, + and - change it, a puts all there, and f spreads whatever is left."
    )

    def __init__(self, earlier: MeldPrompt, places: Sequence[tuple[int, int]] = ()) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier = earlier
        self.meld = earlier.meld
        self.brood = earlier.brood
        self.chosen = earlier.chosen
        self.tokens = earlier.tokens
        self.sites = self.view.sites()  # the squares on which ants may hatch
        if not places:
            places = place_brood(self.view, self.brood)
        # Maps each square to the number of new ants placed on it.
        self.shares = Counter(dict(places))
        first_square, _ = places[0]
        self.cursor = first_square
        self.carrying = False

    @property
    def unplaced(self) -> int:
        """How many ants are still to be placed. It is negative if too many have been."""
        return self.brood - self.shares.total()

    def question(self) -> str:
        if self.carrying:
            source = square_name(self._site_at_cursor())
            return f"An arrow moves an ant from {source}. Or: {self._numbered_squares()}"
        places = words.places(sorted(self.shares.items()))
        brood = words.count(self.brood, "ant")
        if self.unplaced < 0:
            return f"{-self.unplaced} too many: you hatch {self.brood}. So far: {places}."
        if self.unplaced > 0:
            so_far = f" So far: {places}." if places else ""
            return f"{self.unplaced} of {brood} left to place.{so_far}"
        if len(self.shares) == 1:  # do not say the number twice
            [only_square] = self.shares
            places = square_name(only_square)
        return f"Place {brood} on {places}?"

    def _numbered_squares(self) -> str:
        """List the squares that have a share, each after its digit key: "1:a2 2:b1"."""
        squares = sorted(self.shares)[:_MAX_NUMBERED_SQUARES]
        labels = [
            f"{number % 10}:{square_name(square)}" for number, square in enumerate(squares, start=1)
        ]
        return " ".join(labels)

    def detail(self) -> str:
        after = self._view_after_hatching()
        if not after.front():
            return ""
        return overview.describe_danger(after)

    def _view_after_hatching(self) -> View:
        """Return the view as it would be with the ants placed so far."""
        view = self.view
        colonies = list(view.colonies)
        ants = list(view.ants)
        # A bitmask of the colony's squares, in which bit n stands for square n.
        held = colonies[view.seat].held
        for square, share in self.shares.items():
            ants[square] += share
            held |= 1 << square
        colonies[view.seat] = colonies[view.seat]._replace(held=held)
        return view._replace(ants=tuple(ants), colonies=tuple(colonies))

    def keys(self) -> Keys:
        if self.carrying:
            return [
                ("arrows", "move it"),
                ("1-0", "another ant"),
                ("m", "leave it"),
                ("Enter", "place"),
            ]
        editing = [("m", "move one"), ("arrows", "square"), ("0-9 +/-", "ants"), ("x", "clear")]
        if self.unplaced < 0:
            return editing
        if self.unplaced > 0:
            return [("f", "fill the rest"), *editing]
        return [("Enter", "place"), *editing]

    def marks(self) -> dict[int, Mark]:
        return dict.fromkeys(self.sites, Mark.OPEN)

    def changes(self) -> dict[int, int]:
        return self.shares

    def point(self, square: int) -> None:
        if self.carrying:
            source = self._site_at_cursor()
            self._check_site(square)
            self.shares = self.shares - Counter([source]) + Counter([square])
        self.cursor = square
        self.carrying = False

    def press(self, key: str) -> Action | Prompt:
        if key == "m" and self.shares:
            self.carrying = not self.carrying
            if self.cursor not in self.shares:
                self.cursor = min(self.shares)
            return self
        if self.carrying:
            return self._press_while_carrying(key)
        return super().press(key)

    def _press_while_carrying(self, key: str) -> Action | Prompt:
        if key.isdigit():
            squares = sorted(self.shares)
            number = number_for_digit(int(key))
            if number > len(squares):
                raise IllegalActionError(f"The ants are numbered from 1 to {len(squares)}.")
            self.cursor = squares[number - 1]
            return self
        if key not in ("tab", "shift+tab"):
            self.carrying = False
        if key == "backspace":  # it only puts the ant down, and does not go back a step
            return self
        return super().press(key)

    def on_tab(self, step: int) -> None:
        squares = sorted(self.shares) if self.carrying else self.sites
        self.cursor = next_in_cycle(squares, self.cursor, step)

    def on_digit(self, digit: int) -> None:
        self._set_share(self._site_at_cursor(), digit)

    def on_other_key(self, key: str) -> Action | Prompt:
        if key in ("+", "-"):
            square = self._site_at_cursor()
            change = 1 if key == "+" else -1
            self._set_share(square, self.shares[square] + change)
        elif key == "a":
            self.shares = Counter({self._site_at_cursor(): self.brood})
        elif key == "x":
            self.shares = Counter()
        elif key == "f":
            fill_shares(self.view, self.shares, self.brood)
        else:
            return super().on_other_key(key)
        return self

    def _set_share(self, square: int, ants: int) -> None:
        if ants > self.brood:
            raise IllegalActionError(f"This meld hatches only {self.brood}.")
        shares = self.shares.copy()
        if ants > 0:
            shares[square] = ants
        else:
            shares.pop(square, None)
        self.shares = shares

    def _site_at_cursor(self) -> int:
        """Return the square under the cursor, or raise if no ant may hatch there."""
        assert self.cursor is not None
        self._check_site(self.cursor)
        return self.cursor

    def _check_site(self, square: int) -> None:
        if square not in self.sites:
            reason = explain_illegal_site(square, self.view.yard.slab, self.view.occupied())
            raise IllegalActionError(reason)

    def confirm(self) -> Meld:
        if self.unplaced < 0:
            raise IllegalActionError(
                f"{-self.unplaced} too many: - takes one off, and x clears all."
            )
        if self.unplaced > 0:
            raise IllegalActionError(
                f"{self.unplaced} left to place: + adds one here, f fills the rest."
            )
        places = tuple(sorted(self.shares.items()))
        return replace(self.meld, places=places)
