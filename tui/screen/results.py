"""The end of a game: the final scores, and how they came about."""

from collections.abc import Sequence

from anthill.state import State
from anthill.view import NOBODY, view_of
from net.session import History
from tui.screen import side
from tui.screen.board import short
from tui.screen.rows import Row, beside, fit, indented, paragraph, tall, title_bar
from tui.text import status, words
from tui.text.narration import LogLine

_AXIS = 4
_LETTER_EVERY = 8


class Results:
    def __init__(self, history: History) -> None:
        assert history.ending is not None
        self._names, self._winners = history.names, history.ending.winners
        self.verdict = status.verdict(history)
        self._rounds: dict[int, list[tuple[int, int]]] = {}  # each seat's squares and ants
        game = history.new_game(self._count)
        for action in history.actions:
            game.apply(action)

    def _count(self, state: State) -> None:
        view = view_of(state, NOBODY)
        self._rounds[state.round] = [
            (colony.held.bit_count(), view.population(seat))
            for seat, colony in enumerate(view.colonies)
        ]

    def draw(self, width: int, height: int, talk: Sequence[LogLine], lesson: str) -> list[Row]:
        rounds = list(self._rounds.values())
        scores: list[Row] = [[]]
        for seat in sorted(range(len(self._names)), key=rounds[-1].__getitem__, reverse=True):
            squares, ants = rounds[-1][seat]
            score = f"{words.count(squares, 'square'):>10} {words.count(ants, 'ant'):>10}"
            crown = " winner " if len(self._winners) == 1 else " draw "
            name = (f" {fit(self._names[seat], 22)}{score}  ", "bold")
            scores.append(
                [side.chip(seat), name, (crown if seat in self._winners else "", "brand")]
            )
        under = paragraph(lesson, width - 4, "bold") if lesson else []
        under = under or side.log_tail(talk, len(talk), width - 4, 2)
        half, room = width // 2 - 2, min(24, height - len(scores) - max(2, len(under)) - 3)
        squares_chart, ants_chart = (
            chart(
                title,
                [[row[seat][n] for row in rounds] for seat in range(len(self._names))],
                half - 2,
                room,
            )
            for n, title in enumerate(("Squares", "Ants"))
        )
        body = [*scores, [], *beside(squares_chart, half, ants_chart), [], *under]
        top = title_bar("Game over", width, words.count(len(rounds) - 1, "round"))
        return [top, *tall(indented(body, 2), height - 1)]


def chart(title: str, series: Sequence[Sequence[int]], width: int, height: int) -> list[Row]:
    """One line for each colony, with its letter along it."""
    columns, levels, last = width - _AXIS - 1, height - 3, len(series[0]) - 1
    most = max(1, *map(max, series))
    grid = [[(" ", "")] * columns for _ in range(levels)]
    for seat, values in enumerate(series):
        ys = [
            round(values[round(x * last / (columns - 1))] * (levels - 1) / most)
            for x in range(columns)
        ]
        ink = f"line{seat}"
        for x, (before, y) in enumerate(zip([ys[0], *ys], ys, strict=False)):
            for between in range(min(before, y), max(before, y)):
                grid[between][x] = ("│", ink)
            grid[before][x] = ("╯" if y > before else "╮", ink)
            grid[y][x] = ("─" if y == before else "╭" if y > before else "╰", ink)
            if (columns - 1 - x - 2 * seat) % _LETTER_EVERY == 0:
                grid[y][x] = side.chip(seat)
    labels = {0: "0", levels - 1: short(most)}
    rows = [[(f"{labels.get(y, ''):>{_AXIS}}│", "dim"), *grid[y]] for y in reversed(range(levels))]
    return [
        [(" " * (_AXIS + 1) + f"{title} by round", "bold")],
        *rows,
        [(" " * _AXIS + "╰" + "─" * columns, "dim")],
        [(" " * (_AXIS + 1) + "0" + str(last).rjust(columns - 1), "dim")],
    ]
