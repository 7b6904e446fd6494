"""For terminals that show only ASCII: a filter on every line that Textual draws."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from tui.text.words import to_ascii

_DRAWING = str.maketrans("ж▄▀┌┐└┘▁▂▃▅▆▇", 'x_"++++      ')


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text.translate(_DRAWING)), style) for text, style, _ in segments]
