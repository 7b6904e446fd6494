"""The round, the phase, the weather and the link."""

from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.ending import MERCY_LEAD
from anthill.insight import near_mercy
from anthill.state import Phase
from anthill.view import View


class Progress(NamedTuple):
    view: View
    sync: tuple[int, int] | None = None  # how many players agree with us, of how many


class StatusBar(Widget):
    progress: reactive[Progress | None] = reactive(None)

    def render(self) -> Content:
        if self.progress is None:
            return Content()
        (view, sync), width = self.progress, self.size.width
        limit = f" of {view.options.rounds}" if view.options.rounds else ""
        round_ = Content.styled(f"Round {view.round}{limit}", "bold")
        right = [Content.styled("Rain", "bold $colony3")] if view.rain else []
        if near := near_mercy(view):
            right.insert(0, Content.styled(f"Mercy {near[1]}/{MERCY_LEAD}", "bold $error"))
        if width < 80:
            phase = f" {view.phase.title()}" if view.ask else ""
            left = round_ + Content.styled(phase, "$accent")
        else:
            phases = [
                Content.styled(f"[{phase.title()}]", "bold $foreground")
                if phase is view.phase and view.ask
                else Content.styled(phase.title(), "$muted")
                for phase in list(Phase)[1:]
            ]
            left = Content.assemble(
                ("Anthill   ", "bold $accent"), Content.styled(" › ", "$muted").join(phases)
            )
            right += [Content.styled(f"Deck {view.deck}", "$muted"), round_]
        if sync:
            agreed = sync[0] == sync[1]
            tick = " ✓" if agreed and width >= 80 else ""
            right.append(
                Content.styled(
                    f"Sync {sync[0]}/{sync[1]}{tick}", "$success" if agreed else "$error"
                )
            )
        return apart(left, Content(" " if width < 80 else "   ").join(right), width)


def apart(left: Content, right: Content, width: int) -> Content:
    return left.truncate(max(1, width - right.cell_length), ellipsis=True, pad=True) + right
