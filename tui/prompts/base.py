"""The base class of all prompts, and the keys that they share.

A prompt is one step of a decision. It always holds a selection, which starts as a sensible
proposal and which keys edit: arrows move the cursor on the board, Tab cycles through options, and
a digit names a card's level. Enter confirms the selection, giving either the finished action or
the prompt for the next step. Each later step links to the one before, where Backspace leads.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum
from typing import TypeVar

from anthill.actions import Action, IllegalActionError, Pass
from anthill.cards import Card, Kind
from anthill.phases.fight import NO_MARCHING
from anthill.view import View
from tui.text import hints

T = TypeVar("T")
Keys = list[tuple[str, str]]  # each key that applies, and what it does
TRADE_KEY = ("t", "trade")
MUTE_KEY = ("m", "mute")
Adviser = Callable[[View], Action]  # chooses the move that a prompt proposes
PROMPT_LETTERS = "afmwxy"  # the letter keys, besides n, that the screen passes on to a prompt

_BOARD_SIZE = 8
_NO_CARD_TO_CHOOSE = "There is no card to choose just now."
MAX_LINE_LENGTH = 76  # the columns that a question or its detail has in the smallest window


class Mark(Enum):
    """How a prompt highlights a square on the board."""

    OPEN = "open"  # it could be chosen
    SOURCE = "source"
    TARGET = "target"


def next_in_cycle(items: Sequence[T], current: T | None, step: int) -> T:
    """Return the item `step` places after `current`, wrapping around.

    If `current` is not among the items, return the first.
    """
    if current not in items:
        return items[0]
    index = items.index(current) + step
    return items[index % len(items)]


def square_after_arrow(square: int, across: int, up: int) -> int:
    """Return the square to which an arrow key moves the cursor, stopping at the board's edge."""
    rank, file = divmod(square, _BOARD_SIZE)
    return _clamp_to_board(rank + up) * _BOARD_SIZE + _clamp_to_board(file + across)


def _clamp_to_board(coordinate: int) -> int:
    return min(_BOARD_SIZE - 1, max(0, coordinate))


def number_for_digit(digit: int) -> int:
    """Return the number from 1 to 10 that a digit key stands for: 0 is 10."""
    return digit or 10


def first_that_fits(*wordings: str) -> str:
    """Return the first wording that fits a line of the prompt, or else the last."""
    for wording in wordings:
        if len(wording) <= MAX_LINE_LENGTH:
            return wording
    return wordings[-1]


def _explain_idle_key(key: str) -> str:
    """Say why a key that the prompt understands has changed nothing."""
    if key == "backspace":
        return "There is no earlier step to go back to."
    if key in ("tab", "shift+tab"):
        return "There is no other choice for Tab to switch to."
    if key.isdigit():
        return "You have chosen that already."
    return f"{key} has nothing to change just now."


class Prompt(ABC):
    """One step of a decision: a question, the current selection, and the keys that change it.

    A key that cannot be used, or would change nothing, raises IllegalActionError to say why.
    """

    help: str  # what ? shows

    def __init__(self, view: View, names: Sequence[str]) -> None:
        self.view = view
        self.names = names
        self.earlier: Prompt | None = None  # the previous step, where Backspace leads
        self.row: Kind | None = None  # the kind of card that digits choose from
        self.chosen: list[Card] = []  # the selected cards
        self.tokens = (0, 0, 0)  # the Food, Dig and Breed tokens to be spent
        self.cursor: int | None = None  # a square

    # ---- What a front end shows

    @abstractmethod
    def question(self) -> str:
        """Say what Enter would do, and what would come of it."""

    @abstractmethod
    def keys(self) -> Keys:
        """List the keys that apply now, the most important first."""

    def detail(self) -> str:
        """Return one more line that helps the player choose, or an empty string."""
        return ""

    def in_full(self) -> tuple[str, str]:
        """Return the question and its detail for plain mode, which has no board or line limit."""
        return self.question(), self.detail()

    def marks(self) -> dict[int, Mark]:
        """Return the squares to highlight."""
        return {}

    def changes(self) -> dict[int, int]:
        """Return how many ants each square would gain, or lose if the number is negative."""
        return {}

    # ---- Setting the selection, and moving between steps

    def preselect(self, proposal: Action) -> None:  # noqa: B027
        """Select the move that the `Adviser` proposes.

        This does nothing by default. Override it if advisers can differ on the prompt's answer.
        """

    def take(self, move: Action) -> "Prompt":
        """Return a prompt with this move selected. Call it on a decision's first step."""
        if isinstance(move, Pass):
            return PassPrompt(self)
        return self

    def first_step(self) -> "Prompt":
        """Return the prompt with which this decision began."""
        if self.earlier is None:
            return self
        return self.earlier.first_step()

    def confirm_all_steps(self) -> tuple[list["Prompt"], Action]:
        """Return the steps that repeated Enters would go through, and the resulting action."""
        steps = [self]
        answer = self.confirm()
        while isinstance(answer, Prompt):
            steps.append(answer)
            answer = answer.confirm()
        return steps, answer

    # ---- Keys

    def press(self, key: str) -> "Action | Prompt":
        """Handle a key, and return the finished action or the prompt to show next."""
        before = self._appearance()
        result = self.on_key(key)
        if result is self and self._appearance() == before:
            raise IllegalActionError(_explain_idle_key(key))
        return result

    def _appearance(self) -> tuple[object, ...]:
        """Return a snapshot of what the player sees, to tell whether a key has changed it."""
        hand = (tuple(self.chosen), self.row, self.tokens)
        board = (self.cursor, self.marks(), dict(self.changes()))
        return self.question(), hand, board

    def on_key(self, key: str) -> "Action | Prompt":
        """Pass a key to the method that handles it."""
        if key == "enter":
            return self.confirm()
        if key == "n":
            return self.decline()
        if key == "backspace":
            return self.earlier or self
        if key == "tab":
            self.on_tab(1)
        elif key == "shift+tab":
            self.on_tab(-1)
        elif len(key) == 1 and key in "0123456789":
            self.on_digit(int(key))
        else:
            return self.on_other_key(key)
        return self

    @abstractmethod
    def confirm(self) -> "Action | Prompt":
        """Handle Enter: return the selected action, or the next step."""

    def decline(self) -> "Action | Prompt":
        """Handle n, which turns the decision down."""
        return Pass()

    def point(self, square: int) -> None:
        """Move the cursor to a square."""
        self.cursor = square

    def on_tab(self, step: int) -> None:
        """Select the next option, or the previous one if `step` is -1."""
        if self.row is not None:
            kinds_held = [kind for kind in Kind if self.view.cards(kind)]
            self.row = next_in_cycle(kinds_held, self.row, step)

    def on_digit(self, digit: int) -> None:
        """Handle a key from 0 to 9."""
        raise IllegalActionError(_NO_CARD_TO_CHOOSE)

    def on_other_key(self, key: str) -> "Action | Prompt":
        """Handle a letter, + or -. Subclasses pass on the keys that they do not use."""
        if key == "y":
            return self.confirm()
        if key == "t":
            raise IllegalActionError("You can trade only at the start of your turn.")
        if key == "m" and self.view.options.march:
            raise IllegalActionError("You can march only when it is your turn to attack.")
        if key == "m":
            raise IllegalActionError(NO_MARCHING)
        raise IllegalActionError(f"{key} does nothing in this decision. Press ? for help.")

    def _card_for_digit(self, digit: int) -> Card:
        """Return the card in the current row that a digit names, if the player holds it."""
        if self.row is None:
            raise IllegalActionError(_NO_CARD_TO_CHOOSE)
        card = Card.of(self.row, number_for_digit(digit))
        if card not in self.view.hand:
            raise IllegalActionError(
                f"You hold no {self.row} {card.level}. Type the number on a card, or 0 for 10."
            )
        return card

    def _toggle(self, card: Card) -> None:
        if card in self.chosen:
            self.chosen.remove(card)
        else:
            self.chosen.append(card)


class PassPrompt(Prompt):
    """Proposes a pass, as when a hint advises against the move that a prompt had selected."""

    help = "Enter passes, and you keep your cards. Backspace goes back to your other choices."

    def __init__(self, earlier: Prompt) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier = earlier

    def question(self) -> str:
        passing = hints.describe_move(self.view, Pass())
        return f"{passing.capitalize()}, and keep your cards?"

    def keys(self) -> Keys:
        passing = hints.describe_move(self.view, Pass())
        return [("Enter", passing), ("Backspace", "other choices")]

    def confirm(self) -> Action:
        return Pass()
