"""What all prompts share. Arrows move on the board, Tab picks among options, a digit is a level."""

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
Keys = list[tuple[str, str]]
Adviser = Callable[[View], Action]
LETTERS = "afmwxy"  # besides n, those that some prompt uses. The screen hands these over


class Mark(Enum):
    OPEN = "open"  # could be chosen
    SOURCE = "source"
    TARGET = "target"


def cycled(items: Sequence[T], current: T | None, step: int) -> T:
    """The next or the previous item, round and round."""
    return items[(items.index(current) + step) % len(items)] if current in items else items[0]


def stepped(square: int, across: int, up: int) -> int:
    """Where an arrow takes the cursor."""
    rank, file = divmod(square, 8)
    return min(7, max(0, file + across)) + 8 * min(7, max(0, rank + up))


class Prompt(ABC):
    help: str

    def __init__(self, view: View, names: Sequence[str]) -> None:
        self.view, self.names = view, names
        self.earlier: Prompt | None = None  # where Backspace leads
        self.row: Kind | None = None  # the kind that digits choose from
        self.chosen: list[Card] = []
        self.tokens = (0, 0, 0)
        self.cursor: int | None = None

    @abstractmethod
    def question(self) -> str:
        """What Enter would do, and what would come of it."""

    @abstractmethod
    def keys(self) -> Keys: ...

    @abstractmethod
    def confirm(self) -> "Action | Prompt": ...

    def preselect(self, proposal: Action) -> None:  # noqa: B027
        """For the prompts in which advisers differ."""

    def detail(self) -> str:
        """What else the player needs to know, in a line."""
        return ""

    def take(self, move: Action) -> "Prompt":
        """A prompt that holds this move, to be changed or confirmed. Call it on the first step."""
        return PassPrompt(self) if isinstance(move, Pass) else self

    def first_step(self) -> "Prompt":
        return self.earlier.first_step() if self.earlier else self

    def decline(self) -> "Action | Prompt":
        return Pass()

    def marks(self) -> dict[int, Mark]:
        return {}

    def changes(self) -> dict[int, int]:
        """Ants that would come to, or go from, each square."""
        return {}

    def press(self, key: str) -> "Action | Prompt":
        """The finished action, or the prompt to show next. A refused key raises and says why."""
        if key == "enter":
            return self.confirm()
        if key == "n":
            return self.decline()
        if key == "backspace":
            return self.earlier or self
        if key in ("tab", "shift+tab"):
            self.tab(1 if key == "tab" else -1)
        elif len(key) == 1 and key in "0123456789":
            self.digit(int(key))
        else:
            return self.letter(key)
        return self

    def to_the_end(self) -> tuple[list["Prompt"], Action]:
        """The prompts that Enter would pass through, and the action at their end."""
        steps = [self]
        while isinstance(answer := steps[-1].confirm(), Prompt):
            steps.append(answer)
        return steps, answer

    def point(self, square: int) -> None:
        """The player moves the cursor."""
        self.cursor = square

    def tab(self, step: int) -> None:
        if self.row is not None:
            self.row = cycled([kind for kind in Kind if self.view.cards(kind)], self.row, step)

    def digit(self, digit: int) -> None:
        raise IllegalActionError("There is no card to choose just now.")

    def letter(self, key: str) -> "Action | Prompt":
        if key == "t":
            raise IllegalActionError("You trade at the start of your turn, in the Worker phase.")
        if key == "m":
            marching = "You march in your Fight phase, instead of attacking."
            raise IllegalActionError(marching if self.view.options.march else NO_MARCHING)
        if key == "y":
            return self.confirm()
        raise IllegalActionError(f"{key} does nothing in this decision. ? explains it.")

    def card(self, digit: int) -> Card:
        """The card that a digit names, in the current row."""
        if self.row is None:
            raise IllegalActionError("There is no card to choose just now.")
        card = Card.of(self.row, digit or 10)
        if card not in self.view.hand:
            raise IllegalActionError(
                f"You hold no {self.row} {card.level}. A digit is a card's level, and 0 is 10."
            )
        return card

    def toggle(self, card: Card) -> None:
        if card in self.chosen:
            self.chosen.remove(card)
        else:
            self.chosen.append(card)


class PassPrompt(Prompt):
    """Doing nothing, where that is not what the prompt proposed."""

    help = "Enter lets this step go by. Backspace leads back to your other choices."

    def __init__(self, earlier: Prompt) -> None:
        super().__init__(earlier.view, earlier.names)
        self.earlier = earlier

    def question(self) -> str:
        return f"{hints.to_do(self.view, Pass()).capitalize()}, and keep your cards?"

    def keys(self) -> Keys:
        return [("Enter", hints.to_do(self.view, Pass())), ("Backspace", "other choices")]

    def confirm(self) -> Action:
        return Pass()
