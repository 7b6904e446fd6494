"""The prompts of the Nest phase, where a meld and its placement are one decision.

A *meld* is a Forage, a Dig and a Breed card played together, and its *brood* is the ants that it
hatches. A *site* is a square on which they may hatch, and a square's *share* is how many go there.

`MeldPrompt` proposes both, and its keys change the cards. A player who wants another placement
goes on to `PlacePrompt`. Enter plays the whole move from either.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from anthill.actions import Action, IllegalActionError, Meld, Pass
from anthill.board import square_name
from anthill.bots.judgement import best_meld, fill_tokens, place_brood
from anthill.cards import Kind
from anthill.insight import squares_at_risk, view_after_hatching
from anthill.phases.event import RAIN_PENALTY
from anthill.phases.nest import MELD_KINDS, TOKEN_NAMES, explain_illegal_site, meld_totals
from anthill.phases.scout import REGROUP_CARDS
from anthill.view import View
from tui.prompts.base import Keys, Mark, Prompt, first_that_fits, next_in_cycle, number_for_digit
from tui.text import overview, words

_MAX_NUMBERED_SQUARES = 10  # one for each digit key


def fill_shares(view: View, shares: Counter[int], brood: int) -> None:
    """Add a brood's unplaced ants to `shares`, preferring squares that have no share yet."""
    unplaced = max(0, brood - shares.total())
    places = place_brood(view, unplaced, avoid=shares)
    if not places:
        places = place_brood(view, unplaced)
    shares.update(dict(places))


def _describe_danger(view: View, shares: Mapping[int, int]) -> str:
    """Say what a rival could capture after this placement. It is empty if no rival is adjacent."""
    after = view_after_hatching(view, shares)
    if not after.front():
        return ""
    return overview.describe_danger(after)


def _count_squares_at_risk(view: View, shares: Mapping[int, int]) -> str:
    """Say how many squares a rival could capture after this placement, or "" if none."""
    at_risk = squares_at_risk(view_after_hatching(view, shares))
    if not at_risk:
        return ""
    return f"{words.count(len(at_risk), 'square')} would be in danger next turn."


def _ask_by_name(shares: Counter[int]) -> str:
    """Propose a placement, and name each of its squares."""
    places = words.places(sorted(shares.items()))
    if len(shares) == 1:  # do not say the number twice
        [only_square] = shares
        places = square_name(only_square)
    return f"Hatch {words.count(shares.total(), 'ant')} on {places}?"


def _ask_briefly(shares: Counter[int]) -> str:
    """Propose a placement, and leave the board to show its squares."""
    return f"Hatch {words.count(shares.total(), 'ant')} as shown?"


class MeldPrompt(Prompt):
    """Proposes a meld together with its placement, and lets the player change the meld.

    `chosen` holds a Forage, a Dig and a Breed card in that order, or nothing if the hand lacks one.
    """

    help = (
        "You get new ants by playing a meld: one Forage, one Dig and one Breed card. The lowest of "
        "the three numbers is how many ants hatch. Each token that you spend adds 1 to a card: "
        "Food to Forage, Dig to Dig, and Breed to Breed.\n\n"
        "Enter plays the marked cards, and puts the ants where the board shows them. To change the "
        "meld, choose a kind of card with Tab. Then type the number of another card, or spend more "
        "or fewer tokens with + and -. To change where the ants go, press m to move one, or x to "
        "place them all yourself. To keep your cards and hatch nothing, press n."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        if view.options.regroup:
            self.help += f" You then draw {REGROUP_CARDS} cards instead."
        # Whether Enter passes up a small meld to draw cards instead, under the `regroup` rule.
        self.regrouping = False
        # Maps each square to the number of new ants that will go there.
        self.shares: Counter[int] = Counter()
        meld = best_meld(view)
        if meld:
            self.chosen = list(meld.cards)
            self.tokens = meld.tokens
            self.row = Kind.FORAGE
            self._fit_shares_to_brood()

    def preselect(self, proposal: Action) -> None:
        self.regrouping = self.view.options.regroup and self.brood > 0 and proposal == Pass()

    def take(self, move: Action) -> Prompt:
        if not isinstance(move, Meld):
            return super().take(move)
        self.chosen = list(move.cards)
        self.tokens = move.tokens
        self.shares = Counter(dict(move.places))
        self.regrouping = False
        self._fit_shares_to_brood()
        return self

    def _fit_shares_to_brood(self) -> None:
        """Propose a new placement, unless the present one has the right number of ants."""
        if self.shares.total() != self.brood:
            self.shares = Counter(dict(place_brood(self.view, self.brood)))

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

    @property
    def _hatches(self) -> bool:
        """Whether Enter would hatch ants."""
        return self.brood > 0 and not self.regrouping

    def question(self) -> str:
        if not self._hatches:
            return self._ask_to_pass()
        by_name = _ask_by_name(self.shares)
        briefly = _ask_briefly(self.shares)
        warning = self._describe_wasted_tokens()
        if warning:
            return first_that_fits(f"{by_name} {warning}", f"{briefly} {warning}")
        brief_danger = _count_squares_at_risk(self.view, self.shares)
        if not brief_danger:
            return first_that_fits(by_name, briefly)
        danger = _describe_danger(self.view, self.shares)
        return first_that_fits(
            f"{by_name} {danger}", f"{briefly} {danger}", f"{briefly} {brief_danger}"
        )

    def _ask_to_pass(self) -> str:
        if self.regrouping:
            brood = words.count(self.brood, "ant")
            return f"Draw {REGROUP_CARDS} cards instead of hatching? You could hatch only {brood}."
        passing = "End your turn?"
        if self.view.options.regroup:
            passing = f"Draw {REGROUP_CARDS} cards instead?"
        if self.chosen:
            return f"No ants would hatch, as Rain takes your Dig to 0. {passing}"
        missing_kinds = [str(kind) for kind in MELD_KINDS if not self.view.cards(kind)]
        missing = words.listed(missing_kinds, "or")
        reason = f"You cannot hatch: you have no {missing} card."
        return first_that_fits(f"{reason} {passing}", reason)

    def detail(self) -> str:
        if not self.chosen:
            return "To hatch ants you play a meld: one Forage, one Dig and one Breed card."
        cards = self._describe_cards(names_tokens=True)
        short_cards = self._describe_cards(names_tokens=False)
        return first_that_fits(
            f"You hatch as many ants as the lowest of: {cards}.",
            f"As many ants as the lowest of: {cards}.",
            f"As many ants as the lowest of: {short_cards}.",
            f"The lowest card counts: {short_cards}.",
        )

    def in_full(self) -> tuple[str, str]:
        if not self._hatches:
            return super().in_full()
        cards = self._describe_cards(names_tokens=True)
        facts = [
            f"You hatch as many ants as the lowest of: {cards}.",
            self._describe_wasted_tokens(),
            _describe_danger(self.view, self.shares),
        ]
        if self.view.options.regroup:
            facts.append(f"If you do not hatch, you draw {REGROUP_CARDS} cards.")
        return _ask_by_name(self.shares), " ".join(fact for fact in facts if fact)

    def _describe_cards(self, names_tokens: bool) -> str:
        """List the meld's cards and what changes them: "Forage 3+2 tokens, Dig 7 (-3 rain)"."""
        descriptions = []
        for card, tokens in zip(self.chosen, self.tokens, strict=True):
            description = words.card(card)
            if tokens and names_tokens:
                description += f"+{words.count(tokens, 'token')}"
            elif tokens:
                description += f"+{tokens}"
            if self.view.rain and card.kind is Kind.DIG:
                description += f" (-{min(RAIN_PENALTY, card.level)} rain)"
            descriptions.append(description)
        return ", ".join(descriptions)

    def _describe_wasted_tokens(self) -> str:
        """Point out the tokens that lift a card above the lowest one, and so hatch nothing."""
        card_totals = meld_totals(self.chosen, self.tokens, self.view.rain)
        wasted = 0
        for tokens, total in zip(self.tokens, card_totals, strict=True):
            wasted += min(tokens, total - self.brood)
        if not wasted:
            return ""
        return f"{words.count(wasted, 'token')} would be wasted."

    def keys(self) -> Keys:
        regroups = self.view.options.regroup
        passing = f"draw {REGROUP_CARDS} cards" if regroups else "end your turn"
        if not self.chosen:
            return [("Enter", passing)]
        if self.regrouping:
            return [("Enter", passing), ("y", "see the hatch")]
        editing = [("Tab", "kind"), ("0-9", "card")]
        if any(self.view.tokens):
            editing.append(("+/-", "token"))
        if not self.brood:
            return [("Enter", passing), *editing, ("y", "play anyway")]
        declining = f"draw {REGROUP_CARDS}" if regroups else "no hatch"
        if any(self.view.tokens):
            # The smallest window has no room for longer labels beside the keys for tokens.
            return [("Enter", "hatch"), ("m", "move"), ("n", declining), *editing]
        if regroups:
            declining += " instead"
        return [("Enter", "hatch"), ("m", "move ants"), ("n", declining), *editing]

    def marks(self) -> dict[int, Mark]:
        if not self._hatches:
            return {}
        return dict.fromkeys(self.view.sites(), Mark.OPEN)

    def changes(self) -> dict[int, int]:
        if not self._hatches:
            return {}
        return self.shares

    def on_key(self, key: str) -> Action | Prompt:
        if key == "y" and self.regrouping:
            self.regrouping = False
            return self
        result = super().on_key(key)
        if key not in ("enter", "backspace"):
            self.regrouping = False  # the key shows that the player is weighing the meld
        self._fit_shares_to_brood()
        return result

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
        if key in ("m", "x", "a") and self.brood:
            return PlacePrompt(self).on_key(key)
        if key == "+" and self.row is not None:
            self._change_tokens(self.row, 1)
        elif key == "-" and self.row is not None:
            self._change_tokens(self.row, -1)
        else:
            return super().on_other_key(key)
        return self

    def _change_tokens(self, kind: Kind, change: int) -> None:
        tokens = list(self.tokens)
        token_name = f"{TOKEN_NAMES[kind]} token"
        if change > 0 and tokens[kind] == self.view.tokens[kind]:
            raise IllegalActionError(f"You have no {token_name} left to add to your {kind} card.")
        if change < 0 and not tokens[kind]:
            raise IllegalActionError(f"Your {kind} card has no {token_name} to take off.")
        tokens[kind] += change
        food, dig, breed = tokens
        self.tokens = (food, dig, breed)

    def confirm(self) -> Action:
        if not self._hatches:
            return Pass()
        return replace(self.meld, places=tuple(sorted(self.shares.items())))


class PlacePrompt(Prompt):
    """Lets the player change how a meld's brood is shared among squares.

    It has two modes. While an ant is being carried, it follows the cursor to every site, and waits
    at the last one while the cursor crosses other squares. Otherwise the cursor moves alone, and
    keys change the share of the square under it. m switches between the two.
    """

    help = (
        "New ants go on your own squares, or on empty squares next to them. The board marks those "
        "squares with round brackets: ( ).\n\n"
        "Press m to pick up a new ant. The arrows carry the ant as far as you like, and Tab takes "
        "it to the next marked square. A number picks up a different ant, and m puts the ant "
        "down.\n\n"
        "With no ant picked up, a number sets how many hatch on the cursor's square, and + and - "
        "add or remove one. Press a to put them all there, x to take them all off, and f to have "
        "the rest placed for you. Enter hatches, and Backspace goes back to the cards."
    )

    def __init__(self, earlier: MeldPrompt) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier = earlier
        self._meld_prompt = earlier
        self.brood = earlier.brood
        self.chosen = earlier.chosen
        self.tokens = earlier.tokens
        self.sites = self.view.sites()  # the squares on which ants may hatch
        self.shares = earlier.shares.copy()
        self.cursor = earlier.cursor
        if self.cursor not in self.sites:
            self.cursor = self._square_with_spare_ant()
        self.carried_at: int | None = None  # where the carried ant is, if there is one

    def _square_with_spare_ant(self) -> int:
        """Return the square that would miss a new ant least: the one with the largest stack."""
        squares = sorted(self.shares)
        return max(squares, key=lambda square: self.view.ants[square] + self.shares[square])

    @property
    def unplaced(self) -> int:
        """How many ants are still to be placed. It is negative if too many have been."""
        return self.brood - self.shares.total()

    def question(self) -> str:
        if self.carried_at is not None:
            refusal = self._why_not_at_cursor()
            source = square_name(self.carried_at)
            return refusal or f"Move a new ant from {source} to any square marked ( )."
        brood = words.count(self.brood, "ant")
        if self.unplaced < 0:
            return f"{-self.unplaced} too many: you hatch {brood}."
        if self.unplaced > 0:
            return f"{self.unplaced} of {brood} left to place, on the squares marked ( )."
        return first_that_fits(_ask_by_name(self.shares), _ask_briefly(self.shares))

    def detail(self) -> str:
        if self.carried_at is None:
            return first_that_fits(
                _describe_danger(self.view, self.shares),
                _count_squares_at_risk(self.view, self.shares),
            )
        squares = sorted(self.shares)[:_MAX_NUMBERED_SQUARES]
        labels = [
            f"{number % 10}:{square_name(square)}" for number, square in enumerate(squares, start=1)
        ]
        numbered = " ".join(labels)
        return first_that_fits(
            f"To move another ant, type its number. {numbered}",
            f"Pick an ant by number: {numbered}",
        )

    def keys(self) -> Keys:
        if self.carried_at is not None:
            return [("Enter", "hatch"), ("arrows", "move ant"), ("m", "put down"), ("Esc", "cards")]
        editing = [("m", "pick up"), ("+/-", "ants here"), ("x", "clear"), ("Esc", "cards")]
        if self.unplaced < 0:
            return editing
        if self.unplaced > 0:
            return [("arrows", "square"), ("+/-", "ants here"), ("f", "place the rest for me")]
        return [("Enter", "hatch"), *editing]

    def marks(self) -> dict[int, Mark]:
        return dict.fromkeys(self.sites, Mark.OPEN)

    def changes(self) -> dict[int, int]:
        return self.shares

    def point(self, square: int) -> None:
        self.cursor = square
        if self.carried_at is not None and square in self.sites:
            self.shares = self.shares - Counter([self.carried_at]) + Counter([square])
            self.carried_at = square

    def on_key(self, key: str) -> Action | Prompt:
        if key == "backspace" and not self.unplaced:
            self._meld_prompt.shares = self.shares
        return super().on_key(key)

    def on_tab(self, step: int) -> None:
        self.point(next_in_cycle(self.sites, self.cursor, step))

    def on_digit(self, digit: int) -> None:
        if self.carried_at is None:
            self._set_share(self._site_at_cursor(), digit)
            return
        squares = sorted(self.shares)
        number = number_for_digit(digit)
        if number > len(squares):
            raise IllegalActionError(f"No ant has that number. The highest is {len(squares)}.")
        self._pick_up(squares[number - 1])

    def _pick_up(self, square: int) -> None:
        self.cursor = square
        self.carried_at = square

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "m":
            self._pick_up_or_put_down()
            return self
        if key in ("+", "-"):
            square = self._site_at_cursor()
            change = 1 if key == "+" else -1
            self._set_share(square, self.shares[square] + change)
        elif key == "a":
            self.shares = Counter({self._site_at_cursor(): self.brood})
        elif key == "x":
            self.shares = Counter()
        elif key == "f":
            if self.unplaced <= 0:
                raise IllegalActionError("Every ant is placed already.")
            fill_shares(self.view, self.shares, self.brood)
        else:
            return super().on_other_key(key)
        self.carried_at = None
        return self

    def _pick_up_or_put_down(self) -> None:
        if self.carried_at is not None:
            self._site_at_cursor()
            self.carried_at = None
        elif not self.shares:
            raise IllegalActionError("There is no new ant to pick up. Press + to place one.")
        elif self.cursor is not None and self.cursor in self.shares:
            self._pick_up(self.cursor)
        else:
            self._pick_up(self._square_with_spare_ant())

    def _set_share(self, square: int, ants: int) -> None:
        if ants > self.brood:
            raise IllegalActionError(f"This meld hatches only {words.count(self.brood, 'ant')}.")
        if ants < 0:
            raise IllegalActionError(f"{square_name(square)} has no new ant to take off.")
        shares = self.shares.copy()
        if ants > 0:
            shares[square] = ants
        else:
            shares.pop(square, None)
        self.shares = shares

    def _why_not_at_cursor(self) -> str:
        """Say why no ant may hatch under the cursor, or return "" if one may."""
        assert self.cursor is not None
        if self.cursor in self.sites:
            return ""
        return explain_illegal_site(self.cursor, self.view.yard.slab, self.view.occupied())

    def _site_at_cursor(self) -> int:
        """Return the square under the cursor, or raise if no ant may hatch there."""
        assert self.cursor is not None
        refusal = self._why_not_at_cursor()
        if refusal:
            raise IllegalActionError(refusal)
        return self.cursor

    def confirm(self) -> Meld:
        if self.carried_at is not None:
            self._site_at_cursor()
        if self.unplaced < 0:
            excess = words.count(-self.unplaced, "ant")
            raise IllegalActionError(f"{excess} too many. Press - to take one off.")
        if self.unplaced > 0:
            left = words.count(self.unplaced, "ant")
            raise IllegalActionError(f"{left} left to place. Press + to add one, or f for all.")
        return replace(self._meld_prompt.meld, places=tuple(sorted(self.shares.items())))
