"""Lays out the log pane of a live game: summaries of the last turns, and the chat.

If the pane is too small for everything, its rows go first to the chat, then to a summary of the
whole round, and last to the detail of the current turn. If a capture or a death since the player's
last move would not fit, the recap goes on top: a sentence or two on how the board has changed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from anthill.events import Drew, Fought, MovedIn, Overran, Rolled, TurnBegan
from tui.text.digest import digest_turn, last_turns
from tui.text.narration import Log, LogLine, Narrator, Tone

_MIN_ROUNDS_READ = 2  # a player who had no choice to make may have missed more than a round


class _FittedTurns(NamedTuple):
    """The lines about the latest turns that fit in a pane."""

    lines: list[LogLine]
    hides_a_loss: bool  # a capture or a death since the player's last move did not fit


def game_rows(
    log: Log, fresh: Sequence[LogLine], unread: int, width: int, height: int
) -> list[Content]:
    """Return the rows of a live game's log, for a pane of this size.

    `fresh` are the lines of what has just happened. `unread` counts the chat's last lines that the
    player may not have seen.
    """
    chat = _chat_rows(log.chat, unread, width, height)
    room = height - len(chat)
    turns = _fit_turns(log, width, room)
    recap: list[Content] = []
    if log.recap.sentence and turns.hides_a_loss:
        recap = Content.styled(log.recap.sentence, "bold").wrap(width)
        if len(recap) > room:
            recap = []
        turns = _fit_turns(log, width, room - len(recap))
    lines = turns.lines
    if recap:
        lines = [line for line in lines if not _is_in_recap(line, log)]
    rows = [row for line in lines for row in rows_of(line, width, is_among(line, fresh))]
    return [*recap, *rows, *chat]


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


def _fit_turns(log: Log, width: int, room: int) -> _FittedTurns:
    """Return the turn in play, after summaries of as many earlier turns as fit in `room` rows."""
    rivals = len(log.narrator.names) - 1
    *earlier_turns, current_turn = last_turns(log, max(room, _MIN_ROUNDS_READ * (rivals + 1))) or [
        []
    ]
    # If a whole round does not fit with the usual summaries, try again with briefer ones.
    for brief in (False, True):
        summaries = [_summarise(turn, log.narrator, brief) for turn in earlier_turns]
        last_round = [line for summary in summaries[-rivals:] for line in summary]
        max_rows = room - _height(last_round, width)
        # Summarise as few of the current turn's first lines as possible, and show the rest in full.
        for summarised in range(len(current_turn) + 1):
            in_full = current_turn[summarised:]
            if in_full and _continues(in_full[0], current_turn[:summarised]):
                continue
            lines = _summarise(current_turn[:summarised], log.narrator, brief) + in_full
            if _height(lines, width) <= max_rows:
                break
        if _height(lines, width) <= max_rows:
            break
    earlier_lines = [line for summary in summaries for line in summary]

    shown: list[LogLine] = []
    for line in reversed(earlier_lines + lines):
        room -= len(rows_of(line, width))
        if room < 0:
            break  # a line is shown whole, or not at all
        shown.insert(0, line)
    losses = [line for line in earlier_lines + lines if _is_in_recap(line, log)]
    return _FittedTurns(shown, hides_a_loss=not all(is_among(line, shown) for line in losses))


def _is_in_recap(line: LogLine, log: Log) -> bool:
    """Return whether a line tells of a capture or a death since the player's last move."""
    return line.is_capture_or_death and line.event in log.recap.events


def _continues(line: LogLine, earlier: Sequence[LogLine]) -> bool:
    """Return whether a line belongs to a fight or an event that `earlier` has begun to tell."""
    if isinstance(line.event, Rolled):
        return any(isinstance(each.event, Rolled) for each in earlier)
    is_a_result = line.tone is Tone.DETAIL or isinstance(line.event, Fought | Overran | MovedIn)
    return is_a_result and bool(earlier)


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
