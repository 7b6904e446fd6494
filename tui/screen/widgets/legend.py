"""The key beside the board, which explains the signs that are showing, and no others."""

from collections.abc import Collection

from rich.segment import Segment
from textual.content import Content
from textual.geometry import Region
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from anthill.board import Terrain
from anthill.view import NOBODY, View
from tui.screen.sizes import is_roomy
from tui.screen.widgets.squares import Sign, abbreviate
from tui.text import words

_MEANINGS = {
    Sign.ANTS: "ants",
    Sign.EMPTY: "grass",
    Sign.FOOD: "Food to pick up",
    Sign.CHANGED: "just changed",
    Sign.AT_RISK: "in danger",
    Sign.SELECTED: "selected",
    Sign.OPEN: "allowed",
    Sign.SOURCE: "from",
    Sign.TARGET: "target",
    Sign.GAINED: "ants added",
    Sign.LOST: "ants removed",
}
# Fuller meanings, for a window with room for them.
_LONG_MEANINGS = _MEANINGS | {
    Sign.CHANGED: "changed since your last move",
    Sign.AT_RISK: "could fall to an attack",
    Sign.OPEN: "can be chosen",
}
# The meanings that replace those above while an attack is showing.
_ATTACK_MEANINGS = {Sign.OPEN: "other target", Sign.SOURCE: "attacker"}
# The meanings that replace those above while the board previews a move that is not yet played.
_PREVIEW_MEANINGS = {Sign.GAINED: "ants to add", Sign.LOST: "ants to remove"}
_YIELDS = {Terrain.SWEET: "Food", Terrain.DRY: "Dig", Terrain.COVERED: "cards"}
_GAP = Content("  ")


class Legend(Widget):
    """The key to the signs, under a titled rule. It takes as many rows as it needs.

    The title changes with every move of the cursor, so the rule is drawn here, on the Line API. A
    border's title would repaint the whole widget.
    """

    COMPONENT_CLASSES = {"legend--rule"}
    _title = ""
    _entries: reactive[tuple[Content, ...]] = reactive((), layout=True)

    def show(self, view: View, signs: Collection[Sign | Terrain], is_preview: bool) -> None:
        """Explain these signs, and how a stack is labelled."""
        in_full = is_roomy(self.app.size)
        entries = _stack_example(view) + _terrain_entries(signs, in_full)
        meanings = _LONG_MEANINGS if in_full else _MEANINGS
        if Sign.TARGET in signs:
            meanings = meanings | _ATTACK_MEANINGS
        if is_preview:
            meanings = meanings | _PREVIEW_MEANINGS
        entries += [_entry(sign.value, meanings[sign]) for sign in Sign if sign in signs]
        self._entries = tuple(entries)

    def set_title(self, title: str) -> None:
        """Set the words in the rule above the key."""
        if title != self._title:
            self._title = title
            self.refresh(Region(0, 0, self.size.width, 1))

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return 1 + len(self._rows(width))

    def render(self) -> Content:
        rule = Content()  # `render_line` draws it
        return Content("\n").join([rule, *self._rows(self.size.width)])

    def render_line(self, y: int) -> Strip:
        if y > 0:
            return super().render_line(y)
        width = self.size.width
        rule_style = self.get_visual_style("legend--rule").rich_style
        title = Segment(self._title, self.visual_style.rich_style)
        rest = Segment("─" * (width - 1 - title.cell_length), rule_style)
        return Strip([Segment("─", rule_style), title, rest]).adjust_cell_length(width)

    def _rows(self, width: int) -> list[Content]:
        """Put each entry in the first row that has room for it."""
        rows: list[Content] = []
        for entry in self._entries:
            for index, row in enumerate(rows):
                if row.cell_length + _GAP.cell_length + entry.cell_length <= width:
                    rows[index] = row + _GAP + entry
                    break
            else:
                rows.append(entry)
        return rows


def _entry(sign: str, meaning: str, colour: str = "foreground") -> Content:
    return Content.assemble((sign, f"bold ${colour}"), (f" {meaning}", "$muted"))


def _stack_example(view: View) -> list[Content]:
    """Explain the label of one stack on the board: the player's largest, if they have any."""
    is_playing = view.seat != NOBODY and view.colonies[view.seat].alive
    seat = view.seat if is_playing else view.turn
    ants = max((view.ants[square] for square in view.squares(seat)), default=0)
    if not ants:
        return []
    colour = words.COLOURS[seat]
    owner = "your" if is_playing else f"{colour}'s"
    label = colour[0] + abbreviate(ants)
    return [_entry(label, f"{owner} {words.count(ants, 'ant')}", f"colony{seat}")]


def _terrain_entries(signs: Collection[Sign | Terrain], in_full: bool) -> list[Content]:
    entries = []
    if Terrain.SLAB in signs:
        entries.append(_entry(words.SIGNS[Terrain.SLAB], "slab: no entry"))
    spots = [terrain for terrain in _YIELDS if terrain in signs]
    if in_full:
        for terrain in spots:
            name, effect = words.TERRAIN[terrain]
            entries.append(_entry(words.SIGNS[terrain], f"{name}: {effect}", terrain))
    elif spots:
        yields = [_entry(words.SIGNS[terrain], _YIELDS[terrain], terrain) for terrain in spots]
        entries.append(Content.styled("Squares pay ", "$muted") + _GAP.join(yields))
    return entries
