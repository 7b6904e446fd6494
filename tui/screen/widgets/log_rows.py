"""How a line of the log looks."""

from textual.content import Content

from tui.text.narration import LogLine, Tone

_STYLES = {Tone.QUIET: "$muted", Tone.TALK: "$talk", Tone.CHAT: "$talk"}


def rows_of(line: LogLine, width: int, fresh: bool = False) -> list[Content]:
    """A fresh line is part of what has just happened, and has a bar beside it."""
    if line.tone is Tone.TURN:
        colour = "$accent" if line.seat is None else f"$colony{line.seat}"
        name, dot, round_ = line.text.rpartition(" · ")
        heading = Content.assemble(
            (name, f"bold {colour}"), (dot + round_, "$muted" if name else colour)
        )
        return [heading.truncate(width, ellipsis=True)]
    if line.grave:
        text = Content.styled(line.text, "bold $error")
    else:
        text = Content.styled(line.text, "bold" if fresh else _STYLES.get(line.tone, ""))
    bar = Content.styled("▌", "$accent") if fresh else Content(" ")
    sign = bar
    if line.grave:
        sign = Content.styled("! ", "bold $error")
    elif line.tone is Tone.CHAT:
        sign = Content.styled("› ", "$talk")
    if sign.cell_length + text.cell_length <= width:
        return [sign + text]
    first, *rest = text.wrap(max(2, width - 2))
    return [sign + first, *(bar + " " + row for row in rest)]


