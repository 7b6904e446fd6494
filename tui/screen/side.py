"""Beside the board: the colonies and the log."""

from collections.abc import Sequence

from anthill.view import View
from net.session import Standing
from tui.screen.board import short
from tui.screen.rows import Row, fit, wrap
from tui.text.narration import LogLine, Tone
from tui.text.status import STANDING_LABELS
from tui.text.words import COLOURS

_INKS = {Tone.TURN: "key", Tone.QUIET: "dim", Tone.NEWS: "", Tone.DETAIL: "", Tone.TALK: "talk"}


def chip(seat: int | None) -> tuple[str, str]:
    return (" ", "") if seat is None else (COLOURS[seat][0], f"colony{seat}")


def colonies(
    view: View, names: Sequence[str], standings: Sequence[Standing], width: int
) -> list[Row]:
    roomy = width >= 42
    heads = (
        ("sq", "ants", "cards", "Food", "Dig", "Breed") if roomy else ("sq", "ant", "cd", *"FDB")
    )
    widths = [max(2, len(head)) + 1 for head in heads]
    room = min(width - 3 - sum(widths), 21)

    def figures(values: Sequence[str]) -> str:
        return "".join(value.rjust(wide) for value, wide in zip(values, widths, strict=True))

    rows: list[Row] = [[(" " * (room + 3) + figures(heads), "dim")]]
    for seat, colony in enumerate(view.colonies):
        numbers = (colony.held.bit_count(), view.population(seat), colony.hand_size, *colony.tokens)
        ink = "bold" if seat == view.seat else "" if colony.alive else "dim"
        score = figures([short(number) for number in numbers]) if colony.alive else " out"
        pointer = "▸" if seat == view.turn and view.ask else " "
        rows.append([(pointer, "key"), chip(seat), (f" {fit(names[seat], room)}{score}", ink)])
    for seat, standing in enumerate(standings):
        if label := STANDING_LABELS.get(standing):
            name = fit(names[seat], width - 5 - len(label)).rstrip()
            rows.append(
                [
                    (" ", ""),
                    (f" {name}: {label} ", "warning" if standing is Standing.AWAY else "bar"),
                ]
            )
    return rows


def told_rows(told: LogLine, width: int, fresh: bool = False) -> list[Row]:
    ink = _INKS[told.tone]
    first, *rest = wrap(told.text, width - 2)
    if fresh:
        lines = [f" {first}", *(f"  {line}" for line in rest)]
        return [[(fit(line, width), "moment")] for line in lines]
    badge = chip(told.seat if told.tone in (Tone.TURN, Tone.TALK) else None)
    if badge[1] or told.tone is Tone.TURN:
        return [[badge, (f" {first}", ink)], *([(f"  {line}", ink)] for line in rest)]
    return [[(f" {first}", ink)], *([(f"  {line}", ink)] for line in rest)]


def log_tail(
    lines: Sequence[LogLine], end: int, width: int, height: int, news: Sequence[LogLine] = ()
) -> list[Row]:
    rows: list[Row] = []
    for number in range(end - 1, -1, -1):
        more = told_rows(lines[number], width, any(lines[number] is told for told in news))
        if rows and len(more + rows) > height:  # the tail of a sentence would only puzzle
            break
        rows[:0] = more
    return rows[: max(0, height)]
