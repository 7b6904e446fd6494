"""The small pages: a menu, a question, and text to scroll through."""

from collections.abc import Callable, Sequence

from net.text import printable
from tui.screen.page import ARROWS, BACK, Page
from tui.screen.rows import Row, centred, fit, indented, key_line, paragraph, tall, title_bar

_COLUMN = 72
_HILL = r"""
                .:.
    \_/       .:::::.       \_/
  oO(")     .:::( ):::.     (")Oo
  /|\     .:::::::::::::.     /|\
""".strip("\n").split("\n")


def framed(
    title: str, body: Sequence[Row], keys: Sequence[tuple[str, str]], width: int, height: int
) -> list[Row]:
    """A column in the middle of the screen, under the anthill if there is room for it."""
    hill = [centred([(line.ljust(35), "key")], _COLUMN) for line in _HILL]
    if len(body) + len(hill) + 4 <= height:
        body = [*hill, [], *body]
    top = tall([], min(4, (height - 2 - len(body)) // 3))
    middle = indented([*top, *body], (width - _COLUMN) // 2)
    return [title_bar(title, width), *tall(middle, height - 2), key_line(keys, width)]


def option_rows(options: Sequence[str], picked: int, most: int) -> list[Row]:
    first = max(0, min(picked - most // 2, len(options) - most))
    return [
        [
            (
                fit(f" {'▸' if n == picked else ' '} {option}", _COLUMN),
                "picked" if n == picked else "",
            )
        ]
        for n, option in list(enumerate(options))[first : first + most]
    ]


def moved(picked: int, key: str, count: int) -> int:
    step = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}.get(ARROWS.get(key, key), 0)
    return (picked + step) % count if count else 0


class Notice(Page):
    """What shows while nothing else does."""

    def draw(self, width: int, height: int) -> list[Row]:
        body = [centred([("One moment...", "dim")], _COLUMN)]
        return framed("", body, [("Ctrl+C", "quit")], width, height)

    def press(self, key: str) -> None:
        pass


class Menu(Page):
    """Finishes with the option's number, or None."""

    def __init__(self, question: str, options: Sequence[str], start: int = 0) -> None:
        self.question, self.options, self.picked = question, options, start

    def draw(self, width: int, height: int) -> list[Row]:
        question = paragraph(self.question, _COLUMN, "bold")
        options = option_rows(self.options, self.picked, height - len(question) - 4)
        keys = [
            ("Enter", "choose"),
            ("↑↓", "move"),
            ("q", "quit" if "Quit" in self.options else "back"),
        ]
        return framed("", [*question, [], *options], keys, width, height)

    def press(self, key: str) -> None:
        self.picked = moved(self.picked, key, len(self.options))
        if key == "enter":
            self.finish(self.picked)
        elif key == "q":
            self.finish(None)


class Draft:
    """A line being typed."""

    def __init__(self, most: int) -> None:
        self.text, self._most = "", most

    def press(self, key: str) -> None:
        if key == "backspace":
            self.text = self.text[:-1]
        elif key == "ctrl+u":
            self.text = ""
        elif key == "ctrl+w":
            self.text = self.text[: self.text.rstrip().rfind(" ") + 1]
        elif len(key) == 1:
            self.paste(key)

    def paste(self, text: str) -> None:
        self.text = (self.text + printable(text.strip("\r\n")))[: self._most]

    def row(self, label: str, width: int, secret: bool = False) -> Row:
        text = "*" * len(self.text) if secret else self.text
        room = width - len(label) - 1
        while fit(text, room).rstrip() != text.rstrip():
            text = text[1:]
        return [(label, "key"), (text, ""), ("_", "picked")]


class Question(Page):
    """Finishes with the answer, which is empty if the player backed out."""

    def __init__(self, question: str, secret: bool = False) -> None:
        self.question, self.secret, self.draft = question, secret, Draft(1000)

    def draw(self, width: int, height: int) -> list[Row]:
        answer = self.draft.row("> ", _COLUMN, self.secret)
        body = [*paragraph(self.question, _COLUMN, "bold"), [], answer]
        return framed("", body, [("Enter", "done" if self.draft.text else "back")], width, height)

    def press(self, key: str) -> None:
        if key == "enter":
            self.finish(self.draft.text)
        else:
            self.draft.press(key)

    def paste(self, text: str) -> None:
        self.draft.paste(text)


class Pager(Page):
    """Scrolls by item, so that a log of any length opens at once."""

    def __init__(
        self, heading: str, count: Callable[[], int], item: Callable[[int, int], list[Row]]
    ) -> None:
        self.heading, self._count, self._item = heading, count, item
        self.top: int | None = 0  # None follows the end
        self._first = self._last_top = self._shown = 0

    @classmethod
    def of_text(cls, heading: str, text: str) -> "Pager":
        rows: list[Row] = []
        for line in text.splitlines():
            if line.startswith("# "):
                rows.append([(line[2:], "key")])
            else:
                rows += [[(line, "")]] if line.startswith("  ") else paragraph(line, 77)
        return cls(heading, lambda: len(rows), lambda number, _: [rows[number]])

    def draw(self, width: int, height: int) -> list[Row]:
        count, room = self._count(), height - 2
        self._last_top, used = count, 0
        while (
            self._last_top and (used := used + len(self._item(self._last_top - 1, width))) <= room
        ):
            self._last_top -= 1
        self._first = number = min(self._last_top, count if self.top is None else self.top)
        rows: list[Row] = []
        while number < count and len(rows) < room:
            rows += self._item(number, width)
            number += 1
        self._shown = number - self._first
        keys = [("↑↓", "scroll"), ("Space/b", "page"), ("g/G", "ends")] if self._last_top else []
        place = f"{100 * number // count}%" if self._last_top else ""
        return [
            title_bar(self.heading, width, place),
            *tall(indented(rows, 1), room),
            key_line([*keys, ("Enter", "back")], width),
        ]

    def press(self, key: str) -> None:
        page, whole = max(1, self._shown - 2), self._count()
        steps = {"up": -1, "down": 1, "pageup": -page, "b": -page, "pagedown": page, " ": page}
        steps |= {"home": -whole, "g": -whole, "end": whole, "G": whole}
        if step := steps.get(ARROWS.get(key, key)):
            top = max(0, self._first + step)
            self.top = None if top >= self._last_top else top
        elif key in (*BACK, "enter", "?", "e", "d", "L"):
            self.finish()
