"""Lays out the log pane of a live game: a recap, summaries of the last turns, and the chat.

The recap is a sentence or two on how the board has changed since the player's last move. If the
pane is too small for everything, its rows go first to the chat, then to the recap, then to a
summary of the whole round, and last to the detail of the current turn.
"""

from collections.abc import Sequence

from textual.content import Content

from anthill.events import Drew, TurnBegan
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
    if len(recap) > height - len(chat):
        recap = []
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
    # If a whole round does not fit with the usual summaries, try again with briefer ones.
    for brief in (False, True):
        summaries = [_summarise(turn, log.narrator, brief) for turn in earlier_turns]
        last_round = [line for summary in summaries[-rivals:] for line in summary]
        max_rows = room - _height(last_round, width)
        # Summarise as few of the current turn's first lines as possible, and show the rest in full.
        for summarised in range(len(current_turn) + 1):
            in_full = current_turn[summarised:]
            if summarised and in_full and in_full[0].tone is Tone.DETAIL:
                continue  # this would part an event's results from the roll that names it
            lines = _summarise(current_turn[:summarised], log.narrator, brief) + in_full
            if _height(lines, width) <= max_rows:
                break
        if _height(lines, width) <= max_rows:
            break
    earlier_lines = [line for summary in summaries for line in summary]

    rows: list[Content] = []
    for line in reversed(earlier_lines + lines):
        line_rows = rows_of(line, width, is_among(line, fresh))
        if len(rows) + len(line_rows) > room:
            break  # a line is shown whole, or not at all
        rows = line_rows + rows
    return rows


def _summarise(turn: Sequence[LogLine], narrator: Narrator, brief: bool) -> list[LogLine]:
    """Return a turn in a few lines."""
    began = turn[0].event if turn else None
    if isinstance(began, TurnBegan):
        return digest_turn(began.seat, turn[1:], narrator, brief)
    # These lines came before the first turn. The opening hands are no news.
    return [line for line in turn if not isinstance(line.event, Drew)]


def _height(lines: Sequence[LogLine], width: int) -> int:
    return sum(len(rows_of(line, width)) for line in lines)


def is_among(line: LogLine, lines: Sequence[LogLine]) -> bool:
    """Return whether `line` is in `lines`, by identity: two different lines can be equal."""
    return any(line is other for other in lines)


_STYLES = {Tone.QUIET: "$muted", Tone.TABLE_NOTICE: "$talk", Tone.CHAT: "$talk"}
_CHAT_LABEL = "(chat) "  # so that, even without colour, chat cannot pass for the game's own words
MAX_LABEL_WIDTH = len(_CHAT_LABEL)


def rows_of(line: LogLine, width: int, fresh: bool = False) -> list[Content]:
    """Style and wrap one line. A `fresh` line has just happened, and is bold."""
    if line.tone is Tone.TURN:
        return [_turn_heading(line).truncate(width, ellipsis=True)]
    if line.is_capture_or_death:
        style = "bold $error"
    elif fresh:
        style = "bold"
    else:
        style = _STYLES.get(line.tone, "")
    text = Content.styled(line.sentence, style)
    if line.is_typed:
        text = Content.styled(_CHAT_LABEL, "$muted") + text
    if text.cell_length <= width:
        return [text]
    first, *rest = text.wrap(max(2, width - 2))
    return [first, *(Content("  ") + row for row in rest)]


def _turn_heading(line: LogLine) -> Content:
    colour = "$accent" if line.seat is None else f"$colony{line.seat}"
    name, comma, round_text = line.text.rpartition(", ")
    round_style = "$muted" if name else colour
    return Content.assemble((name, f"bold {colour}"), (comma + round_text, round_style))
