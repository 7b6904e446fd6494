"""The one-row bar that says how far a game has got."""

from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.ending import MERCY_LEAD
from anthill.insight import near_mercy
from anthill.state import Phase
from anthill.view import View

_WIDE = 80  # from this width on, the bar lists every phase


class RoundProgress(NamedTuple):
    """What the status bar shows."""

    view: View
    # How many players' game states match this process's, and how many players there are.
    sync: tuple[int, int] | None = None


class StatusBar(Widget):
    """A bar with the round, the phase, the weather, and whether the players are in sync."""

    progress: reactive[RoundProgress | None] = reactive(None)
    game_over_label = ""  # shown in place of the phase, once the game is over

    def render(self) -> Content:
        if self.progress is None:
            return Content()
        view, sync = self.progress
        is_wide = self.size.width >= _WIDE
        statuses = _warnings(view)
        if is_wide:
            left = Content.assemble(("Anthill   ", "bold $accent"), _phases(view))
            statuses.append(Content.styled(f"Deck {view.deck}", "$muted"))
            statuses.append(_round(view))
        else:
            phase = view.phase.title() if view.ask else self.game_over_label
            left = _round(view) + Content.styled(f" {phase}", "$accent")
        if sync:
            statuses.append(_sync_status(sync, is_wide))
        right = Content("   " if is_wide else " ").join(statuses)
        room = max(1, self.size.width - right.cell_length)
        return left.truncate(room, ellipsis=True, pad=True) + right


def _round(view: View) -> Content:
    limit = f" of {view.options.rounds}" if view.options.rounds else ""
    return Content.styled(f"Round {view.round}{limit}", "bold")


def _phases(view: View) -> Content:
    """Return the phases of a turn, with the current one in brackets."""
    names = []
    for phase in list(Phase)[1:]:  # the first is SETUP, which is not part of a turn
        if phase is view.phase and view.ask:
            names.append(Content.styled(f"[{phase.title()}]", "bold $foreground"))
        else:
            names.append(Content.styled(phase.title(), "$muted"))
    return Content.styled(" › ", "$muted").join(names)


def _warnings(view: View) -> list[Content]:
    """Return labels for rain, and for a lead that is close to ending the game by the mercy rule."""
    warnings = []
    mercy = near_mercy(view)
    if mercy:
        _, squares_ahead = mercy
        warnings.append(Content.styled(f"Mercy {squares_ahead}/{MERCY_LEAD}", "bold $error"))
    if view.rain:
        warnings.append(Content.styled("Rain", "bold $colony3"))
    return warnings


def _sync_status(sync: tuple[int, int], is_wide: bool) -> Content:
    agreeing, players = sync
    if agreeing != players:
        return Content.styled(f"Sync {agreeing}/{players}", "$error")
    tick = " ✓" if is_wide else ""
    return Content.styled(f"Sync {agreeing}/{players}{tick}", "$success")
