"""The base of the screens of a live game, and the reference texts that they can open."""

from collections.abc import Iterable
from typing import TypeVar

from textual.binding import BindingType
from textual.content import Content
from textual.reactive import var

from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.screen.bindings import bind
from tui.screen.screens.dialogs import ReadingDialog, keys_help, styled_rules
from tui.screen.screens.seated import SeatedPage
from tui.screen.widgets.hand import Holding, deck_grid
from tui.screen.widgets.log import WholeLog
from tui.text import overview, rulebook, words

_SCREEN_HELP = """\
# Reading the screen
A square has the colour of the colony that holds it, and R12 is a stack of 12 Red ants. R2! \
could fall to an attack next turn, and a Fight card marked * can be played at your front. Squares \
between ! or × marks were just touched or struck. Until you move, a sign in a square's corner \
tells what became of it since your last move: * won, @ taken from a colony, × lost and now \
empty, ~ struck but still held. Tokens written 3/0/5 are Food, Dig and Breed. In \
the small hand, a number is a card of yours, × a discard and · a card that you have not seen; \
+5 is five tokens. Sync counts the players whose hashes match yours."""


# Maps each action that closes the game's screen to what the player does next. Such an action is
# available only while the view model lists that choice in `next_options`.
_DESTINATIONS = {
    "copy": AfterTable.COPY,
    "rematch": AfterTable.REMATCH,
    "review": AfterTable.REVIEW,
    "next_game": AfterTable.NEXT_GAME,
}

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

    def action_next_game(self) -> None:
        self.finish(AfterTable.NEXT_GAME)

    async def action_read(self, topic: str) -> None:
        await self.app.push_screen(_reference_dialog(topic, self.view_model, self.BINDINGS))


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
            grid = deck_grid(Holding(view), with_legend=True)
            discards = styled_rules(words.discards(view))
            return ReadingDialog.of_text("The deck", grid + Content("\n\n") + discards)
        case "help":
            sections = [keys_help(bindings), _SCREEN_HELP, rulebook.full_text_with_advice()]
            if view_model.question:
                sections.insert(0, f"# This decision\n{view_model.question.help}")
            return ReadingDialog.of_text("Help", "\n\n".join(sections))
    raise ValueError(f"no such topic: {topic}")
