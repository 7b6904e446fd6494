"""The log beside a live game: what has changed, the last turns in short, and the chat.

Rows go first to the chat, then to the summing-up, then to a whole round, and last to detail.
"""

from collections.abc import Sequence

from textual.content import Content

from anthill.events import TurnBegan
from tui.text.digest import digest, last_turns
from tui.text.narration import Log, LogLine, Narrator, Tone


def game_rows(
    log: Log, fresh: Sequence[LogLine], unread: int, width: int, height: int
) -> list[Content]:
    """`unread` counts the chat's last lines that the player may not have seen."""
    chat = _chat(log.chat, unread, width, height)
    sentence = log.recap.sentence
    top = Content.styled(sentence, "bold").wrap(width) if sentence else []
    top = top[: max(0, height - len(chat))]
    room = height - len(chat) - len(top)
    rows = _turns(log, fresh, width, room) if room > 0 else []
    return [*top, *[Content()] * min(len(top), 1, room - len(rows)), *rows, *chat]


def _chat(said: Sequence[LogLine], unread: int, width: int, height: int) -> list[Content]:
    rows: list[Content] = []
    for age, line in enumerate(reversed(said)):
        more = rows_of(line, width)
        if rows and len(rows) + len(more) > (height if age < unread else height // 5):
            break
        rows[:0] = [row.stylize("bold reverse") for row in more] if age < unread else more
    return rows[:height]


def _turns(log: Log, fresh: Sequence[LogLine], width: int, room: int) -> list[Content]:
    *earlier, now = last_turns(log.lines, room) or [[]]
    rivals = len(log.voice.names) - 1
    detail = [rows_of(line, width, any(line is other for other in fresh)) for line in now]
    for tight in (False, True):
        past = [_in_short(turn, log.voice, width, tight) for turn in earlier]
        left = room - sum(map(len, past[-rivals:]))
        # The turn in play keeps as many of its last lines whole as there is room for.
        for cut in range(len(now) + 1):
            rows = _in_short(now[:cut], log.voice, width, tight)
            rows += [row for more in detail[cut:] for row in more]
            if len(rows) <= left:
                break
        if len(rows) <= left:
            break
    for turn in reversed(past):
        if len(rows) + len(turn) > room:
            break
        rows[:0] = turn
    return rows[-room:]


def _in_short(turn: Sequence[LogLine], voice: Narrator, width: int, tight: bool) -> list[Content]:
    """When room is `tight`, a turn with captures or deaths shows only those."""
    if not turn or not isinstance(began := turn[0].event, TurnBegan):
        return [row for line in turn for row in rows_of(line, width)]
    routine, lines = digest(turn[1:], voice)
    if tight and (grave := [line.text for line in lines if line.grave]):
        return rows_of(LogLine(began.seat, "; ".join(grave), grave=True), width)
    heading = Content.assemble(
        (voice.subject(began.seat), f"bold $colony{began.seat}"),
        (f": {', '.join(routine)}" if routine else "", "$muted"),
    )
    rows = [row for line in lines for row in rows_of(line, width) if not tight]
    return [heading.truncate(width, ellipsis=True), *rows]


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
