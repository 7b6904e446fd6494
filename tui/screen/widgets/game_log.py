"""Lays out the log pane of a live game: a recap, summaries of the last turns, and the chat.

The recap is a sentence or two on how the board has changed since the player's last move. If the
pane is too small for everything, its rows go first to the chat, then to the recap, then to a
summary of the whole round, and last to the detail of the current turn.
"""

from collections.abc import Sequence

from textual.content import Content

from anthill.events import TurnBegan
from tui.text.digest import digest_turn, last_turns
from tui.text.narration import Log, LogLine, Narrator, Tone


def game_rows(
    log: Log, fresh: Sequence[LogLine], unread: int, width: int, height: int
) -> list[Content]:
    """Return the rows of a live game's log, for a pane of this size.

    `fresh` are the lines of what has just happened. `unread` counts the chat's last lines that the
    player may not have seen.
    """
    chat = _chat_rows(log.chat, unread, width, height)
    sentence = log.recap.sentence
    recap = Content.styled(sentence, "bold").wrap(width) if sentence else []
    recap = recap[: max(0, height - len(chat))]
    room = height - len(chat) - len(recap)
    turns = _turn_rows(log, fresh, width, room) if room > 0 else []
    if recap and len(turns) < room:
        recap.append(Content())  # a blank row
    return [*recap, *turns, *chat]


def _chat_rows(chat: Sequence[LogLine], unread: int, width: int, height: int) -> list[Content]:
    """Return the end of the chat. Unread lines may fill the pane, and others a fifth of it."""
    rows: list[Content] = []
    for age, line in enumerate(reversed(chat)):
        line_rows = rows_of(line, width)
        max_rows = height // 5
        if age < unread:
            line_rows = [row.stylize("bold reverse") for row in line_rows]
            max_rows = height
        if rows and len(rows) + len(line_rows) > max_rows:
            break
        rows = line_rows + rows
    return rows[:height]


def _turn_rows(log: Log, fresh: Sequence[LogLine], width: int, room: int) -> list[Content]:
    """Return the turn in play, after summaries of as many earlier turns as fit in `room` rows."""
    *earlier_turns, current_turn = last_turns(log.lines, room) or [[]]
    rivals = len(log.narrator.names) - 1
    details = [rows_of(line, width, is_among(line, fresh)) for line in current_turn]
    # If a whole round does not fit with the usual summaries, try again with tighter ones.
    for tight in (False, True):
        summaries = [_summarise(turn, log.narrator, width, tight) for turn in earlier_turns]
        max_rows = room - sum(len(summary) for summary in summaries[-rivals:])
        # Summarise as few of the current turn's first lines as possible, and show the rest in full.
        for summarised in range(len(current_turn) + 1):
            rows = _summarise(current_turn[:summarised], log.narrator, width, tight)
            for line_rows in details[summarised:]:
                rows += line_rows
            if len(rows) <= max_rows:
                break
        if len(rows) <= max_rows:
            break
    for summary in reversed(summaries):
        if len(rows) + len(summary) > room:
            break
        rows = summary + rows
    return rows[-room:]


def _summarise(
    turn: Sequence[LogLine], narrator: Narrator, width: int, tight: bool
) -> list[Content]:
    """Return a turn in a few rows. If `tight`, a turn with captures or deaths shows only those."""
    began = turn[0].event if turn else None
    if not isinstance(began, TurnBegan):
        return _rows_of_all(turn, width)
    routine, lines = digest_turn(turn[1:], narrator)
    losses = [line.text for line in lines if line.is_capture_or_death]
    if tight and losses:
        return rows_of(LogLine(began.seat, "; ".join(losses), is_capture_or_death=True), width)
    heading = Content.assemble(
        (narrator.subject(began.seat), f"bold $colony{began.seat}"),
        (f": {', '.join(routine)}" if routine else "", "$muted"),
    )
    rows = [heading.truncate(width, ellipsis=True)]
    if not tight:
        rows += _rows_of_all(lines, width)
    return rows


def _rows_of_all(lines: Sequence[LogLine], width: int) -> list[Content]:
    return [row for line in lines for row in rows_of(line, width)]


def is_among(line: LogLine, lines: Sequence[LogLine]) -> bool:
    """Return whether `line` is in `lines`, by identity: two different lines can be equal."""
    return any(line is other for other in lines)


_STYLES = {Tone.QUIET: "$muted", Tone.TABLE_NOTICE: "$talk", Tone.CHAT: "$talk"}


def rows_of(line: LogLine, width: int, fresh: bool = False) -> list[Content]:
    """Style and wrap one line. A `fresh` line has just happened, and has a bar beside it."""
    if line.tone is Tone.TURN:
        return [_turn_heading(line).truncate(width, ellipsis=True)]
    if line.is_capture_or_death:
        style = "bold $error"
    elif fresh:
        style = "bold"
    else:
        style = _STYLES.get(line.tone, "")
    text = Content.styled(line.text, style)
    bar = Content.styled("▌", "$accent") if fresh else Content(" ")
    sign = bar
    if line.is_capture_or_death:
        sign = Content.styled("! ", "bold $error")
    elif line.tone is Tone.CHAT:
        sign = Content.styled("› ", "$talk")
    if sign.cell_length + text.cell_length <= width:
        return [sign + text]
    first, *rest = text.wrap(max(2, width - 2))
    return [sign + first, *(bar + " " + row for row in rest)]


def _turn_heading(line: LogLine) -> Content:
    colour = "$accent" if line.seat is None else f"$colony{line.seat}"
    name, dot, round_text = line.text.rpartition(" · ")
    round_style = "$muted" if name else colour
    return Content.assemble((name, f"bold {colour}"), (dot + round_text, round_style))
