"""The dialog in which a member picks whom to challenge."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Footer, OptionList

from net.club import MAX_RIVALS
from tui.flows.club.hall_model import Candidate
from tui.screen.screens.page import BACK, Dialog
from tui.screen.widgets.form import Menu
from tui.screen.widgets.text import Text

_QUESTION = "Whom do you challenge? For one game with two or three rivals, tick each with Space."


class RivalsDialog(Dialog[list[str] | None]):
    """A list of members. Its result is the names that are ticked, or else the one selected."""

    BINDINGS = [Binding("space", "tick", "tick", key_display="Space"), BACK]

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        super().__init__()
        self._candidates = candidates
        self._ticked: list[Candidate] = []
        self._menu = Menu(self._labels())

    def _labels(self) -> list[Content]:
        return [_label(candidate, candidate in self._ticked) for candidate in self._candidates]

    def compose(self) -> ComposeResult:
        yield Vertical(Text(_QUESTION, classes="question"), self._menu, classes="box")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.set_focus(self._menu)

    def action_tick(self) -> None:
        index = self._menu.highlighted or 0
        candidate = self._candidates[index]
        if candidate in self._ticked:
            self._ticked.remove(candidate)
        elif len(self._ticked) < MAX_RIVALS:
            self._ticked.append(candidate)
        else:
            self.show_remark(f"A game has room for {MAX_RIVALS} rivals.")
        self._menu.replace_labels(self._labels(), index)

    @on(OptionList.OptionSelected)
    def _finish_with_names(self, event: OptionList.OptionSelected) -> None:
        rivals = self._ticked or [self._candidates[event.option_index]]
        self.finish([rival.name for rival in rivals])


def _label(candidate: Candidate, is_ticked: bool) -> Content:
    details = []
    if candidate.is_here:
        details.append("here now")
    if candidate.rating is not None:
        details.append(f"rated {candidate.rating:.1f}")
    if candidate.history:
        details.append(candidate.history)
    box = "[x] " if is_ticked else "[ ] "
    name = Content(candidate.name).truncate(22, ellipsis=True, pad=True)
    return Content.assemble(box, name, (", ".join(details), "$muted"))
