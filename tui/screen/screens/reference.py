"""What can be looked up during a game."""

from collections.abc import Iterable

from textual.binding import BindingType
from textual.content import Content

from tui.flows.picture import Picture
from tui.screen.screens.dialogs import ReadingDialog, keys_help, styled_rules
from tui.screen.widgets.hand import Holding, deck_grid
from tui.screen.widgets.log import WholeLog
from tui.text import overview, rulebook, words

_READING = """\
# Reading the screen
A square has the colour of the colony that holds it, and R12 is a stack of 12 Red ants. R2! \
could fall to an attack next turn, and a Fight card marked * can be played at your front. Squares \
between ! or × marks were just touched or struck. Tokens written 3/0/5 are Food, Dig and Breed. In \
the small hand, a number is a card of yours, × a discard and · a card that you have not seen; \
+5 is five tokens. Sync counts the players whose hashes match yours."""


def reference(what: str, picture: Picture, bindings: Iterable[BindingType]) -> ReadingDialog:
    view = picture.view
    if what == "events":
        return ReadingDialog.of_text("Events", rulebook.event_table().partition("\n")[2])
    if what == "overview":
        return ReadingDialog.of_text("Overview", overview.whole(picture.about, view))
    if what == "log":
        return ReadingDialog("Log", WholeLog(picture.log.lines))
    if what == "deck":
        grid = deck_grid(Holding(view), with_legend=True)
        return ReadingDialog.of_text(
            "The deck", grid + Content("\n\n") + styled_rules(words.discards(view))
        )
    now = f"# This decision\n{picture.question.help}\n\n" if picture.question else ""
    return ReadingDialog.of_text(
        "Help", f"{now}{keys_help(bindings)}\n\n{_READING}\n\n{rulebook.whole()}"
    )
