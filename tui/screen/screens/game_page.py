"""The base of the screens of a live game, and the reference texts that they can open."""

from collections.abc import Iterable
from typing import TypeVar

from textual.binding import Binding, BindingType
from textual.reactive import var

from anthill.insight import unseen_cards
from anthill.view import View
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.screen.bindings import bind
from tui.screen.screens.dialogs import ReadingDialog, keys_help
from tui.screen.screens.seated import SeatedPage
from tui.screen.widgets.log import WholeLog
from tui.text import overview, rulebook, words

_SCREEN_HELP = """\
# Reading the screen
A square has the colour of the colony that holds it. The key beside the board explains the signs \
that are showing. These are all of them:
  R12       a stack of 12 Red ants; the others are Black, Gold and Sky
  ж         a picture of a stack's ants, in a large window
  ◆ ▲ ♣     spots that earn 1 Food, 1 Dig or 1 card each turn
  ╱         a slab, where no ant can stand
  ·         grass, with nothing on it
  •3        3 Food, for the colony that holds the square
  *         changed hands, or lost ants, since your last move
  !         a stack of yours that one attack could wipe out
  [ ]       the square, card or kind of card that is selected
  ( )       a square that you can choose
  { }  > <  where an attack or a march comes from, and its target
  +2  -2    ants gained and lost, by the proposed move or the last one
The Food, Dig and Breed columns count each colony's tokens."""
_ONLINE_HELP = " Online counts the players who are connected, and whose game matches yours."


# Maps each action that closes the game's screen to what the player does next. Such an action is
# available only while the view model lists that choice in `next_options`.
_DESTINATIONS = {
    "copy": AfterTable.COPY,
    "rematch": AfterTable.REMATCH,
    "review": AfterTable.REVIEW,
    "duel": AfterTable.DUEL,
    "next_game": AfterTable.NEXT_GAME,
}

DUEL = bind("p", "duel", "play a duel")
NEXT_GAME = bind("g", "next_game", "next game", "go to the next game that waits for your move")

Result = TypeVar("Result", AfterTable, AfterTable | None)


class GamePage(SeatedPage[Result]):
    """A page that shows a `GameController`'s view model. Subclasses draw in `watch_view_model`."""

    view_model: var[GameViewModel] = var(None, init=False)  # type: ignore[arg-type]

    def __init__(self, controller: GameController) -> None:
        # `sync` is None only in a local game, which has nobody to chat with.
        super().__init__(controller, has_chat=controller.view_model.sync is not None)
        self.controller = controller
        self.set_reactive(GamePage.view_model, controller.view_model.blank())

    def read_source(self) -> None:
        if self.controller.stopped:
            self.finish(AfterTable.QUIT)
        else:
            self.view_model = self.controller.view_model

    def applies(self, action: str) -> bool:
        if action in _DESTINATIONS:
            return _DESTINATIONS[action] in self.view_model.next_options
        return super().applies(action)

    def action_rematch(self) -> None:
        self.finish(AfterTable.REMATCH)

    def action_duel(self) -> None:
        self.finish(AfterTable.DUEL)

    def action_next_game(self) -> None:
        self.finish(AfterTable.NEXT_GAME)

    async def action_read(self, topic: str) -> None:
        bindings = [
            binding
            for binding in self.BINDINGS
            if isinstance(binding, Binding) and self.is_listed_in_help(binding.action)
        ]
        await self.app.push_screen(_reference_dialog(topic, self.view_model, bindings))

    def is_listed_in_help(self, action: str) -> bool:
        """Return whether the help lists the key for an action."""
        return self.applies(action)


def _reference_dialog(
    topic: str, view_model: GameViewModel, bindings: Iterable[BindingType]
) -> ReadingDialog:
    """Return the dialog for a topic that a `read(...)` binding names."""
    view = view_model.view
    match topic:
        case "events":
            _heading, _, table = rulebook.event_table().partition("\n")
            return ReadingDialog.of_text("Events", table)
        case "overview":
            return ReadingDialog.of_text("Overview", overview.full_text(view_model.about, view))
        case "log":
            return ReadingDialog("Log", WholeLog(view_model.log.lines))
        case "deck":
            return ReadingDialog.of_text("The deck", _describe_deck(view))
        case "help":
            screen_help = _SCREEN_HELP
            if view_model.sync:
                screen_help += _ONLINE_HELP
            sections = [keys_help(bindings), screen_help, rulebook.full_text_with_advice()]
            if view_model.question:
                sections.insert(0, f"# This decision\n{view_model.question.help}")
            return ReadingDialog.of_text("Help", "\n\n".join(sections))
    raise ValueError(f"no such topic: {topic}")


def _describe_deck(view: View) -> str:
    """Return the page that lists the discards, the unseen cards, and the size of each hand."""
    unseen = "\n".join(f"  {line}" for line in words.by_kind(unseen_cards(view)))
    hands = words.listed(
        f"{words.COLOURS[seat]} holds {words.count(colony.hand_size, 'card')}"
        for seat, colony in enumerate(view.colonies)
        if colony.alive
    )
    return f"{words.discards(view)}\n\n# The unseen cards\n{unseen}\n\n{hands}."
