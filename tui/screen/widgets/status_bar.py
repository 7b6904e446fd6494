"""The one-row bar that says how far a game has got."""

from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.ending import MERCY_LEAD
from anthill.insight import near_mercy
from anthill.phases.event import RAIN_PENALTY
from anthill.state import Phase
from anthill.view import View
from tui.text.words import COLOURS

_WIDE = 80  # from this width on, the bar lists every phase
# Each phase is named by what happens in it, since a new player does not know the rulebook's names.
_PHASE_LABELS = {
    Phase.WORKER: "Draw cards",
    Phase.EVENT: "Event",
    Phase.FIGHT: "Fight",
    Phase.NEST: "Hatch",
    Phase.SCOUT: "Pick up Food",
}


class RoundProgress(NamedTuple):
    """What the status bar shows."""

    view: View
    # How many players' game states match this process's, and how many players there are.
    sync: tuple[int, int] | None = None


class StatusBar(Widget):
    """A bar with the round, the phase, the weather, and how many players are online."""

    progress: reactive[RoundProgress | None] = reactive(None)

    def render(self) -> Content:
        if self.progress is None:
            return Content()
        view, sync = self.progress
        width = self.size.width
        # Use the fullest wording that fits.
        for in_full in (True, False):
            right = _statuses(view, sync, in_full, with_deck=width >= _WIDE)
            for left in self._positions(view):
                if left.cell_length + right.cell_length < width:
                    return left.truncate(width - right.cell_length, pad=True) + right
        return _round(view) + " " + right

    def _positions(self, view: View) -> list[Content]:
        """Return ways to say which round and phase it is, the fullest first."""
        phase = _PHASE_LABELS.get(view.phase, "") if view.ask else ""
        brief = _round(view) + Content.styled(f" {phase}", "$accent")
        if self.size.width < _WIDE:
            return [brief]
        return [Content("   ").join([_round(view), _phases(view)]), brief]


def _round(view: View) -> Content:
    limit = f" of {view.options.rounds}" if view.options.rounds else ""
    return Content.styled(f"Round {view.round}{limit}", "bold")


def _phases(view: View) -> Content:
    """Return the phases of a turn, with the current one in brackets."""
    names = []
    for phase, label in _PHASE_LABELS.items():
        if phase is view.phase and view.ask:
            names.append(Content.styled(f"[{label}]", "bold $accent"))
        else:
            names.append(Content.styled(label, "$muted"))
    return Content.styled(" › ", "$muted").join(names)


def _statuses(view: View, sync: tuple[int, int] | None, in_full: bool, with_deck: bool) -> Content:
    """Return labels for a lead that may soon end the game, rain, the deck and who is online."""
    labels = []
    mercy = near_mercy(view)
    if mercy:
        leader, lead = mercy
        text = f"{COLOURS[leader][0]} leads by {lead}"
        if in_full:
            text = f"{COLOURS[leader]} leads by {lead}, and {MERCY_LEAD} wins"
        labels.append(Content.styled(text, "bold $error"))
    if view.rain:
        text = f"Rain: Dig -{RAIN_PENALTY}" if in_full else "Rain"
        labels.append(Content.styled(text, "bold $colony3"))
    if with_deck:
        labels.append(Content.styled(f"Deck {view.deck}", "$muted"))
    if sync:
        online, players = sync
        style = "$success" if online == players else "$error"
        labels.append(Content.styled(f"Online {online}/{players}", style))
    return Content("   " if in_full else " ").join(labels)
