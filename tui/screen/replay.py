"""Stepping through a recorded game."""

from anthill.cards import Kind
from anthill.view import View
from tui.flows.playback import Playback
from tui.screen import side
from tui.screen.board import Highlights
from tui.screen.dialogs import Pager
from tui.screen.moment import news_in, touched
from tui.screen.page import ARROWS, Page
from tui.screen.rows import Row, fit, key_line
from tui.screen.scene import Scene
from tui.text import rulebook, words

_STEPS = {
    "right": ("action", 1), "enter": ("action", 1), " ": ("action", 1), "left": ("action", -1),
    "down": ("turn", 1), "up": ("turn", -1),
    "n": ("round", 1), "pagedown": ("round", 1), "p": ("round", -1), "pageup": ("round", -1),
    "G": ("game", 1), "end": ("game", 1), "g": ("game", -1), "home": ("game", -1),
}  # fmt: skip
_KEYS = [("←→", "action"), ("↑↓", "turn"), ("p/n", "round"), ("g/G", "ends"), ("L", "log")]


class ReplayPage(Page):
    title = "Replay"

    def __init__(self, playback: Playback) -> None:
        self.playback = playback

    def press(self, key: str) -> None:
        playback = self.playback
        if step := _STEPS.get(ARROWS.get(key, key)):
            playback.step(*step)
        elif key == "L":
            lines = playback.lines
            pager = Pager("Log", lambda: len(lines), lambda n, w: side.told_rows(lines[n], w - 2))
            pager.top = playback.last_lines.start
            pager.lay_on(self.pile)
        elif key == "?":
            Pager.of_text("Help", rulebook.whole()).lay_on(self.pile)
        elif key == "q":
            self.finish()

    def draw(self, width: int, height: int) -> list[Row]:
        playback, names = self.playback, self.playback.names
        view, fresh = playback.view(), news_in(playback.lines[playback.last_lines])
        footer = [
            [(fit(f" {playback.place()}", width), "asking")],
            key_line([*_KEYS, ("q", "quit")], width),
        ]
        lit = Highlights(touched=touched(fresh))
        scene = Scene(
            view, names, playback.lines, playback.last_lines.stop, lit, footer, news=fresh
        )
        scene.cards = [self._hand(seat, view) for seat in range(len(names))]
        rows, self.edges = scene.draw(width, height)
        return rows

    def _hand(self, seat: int, public: View) -> Row:
        row = [(" ", ""), side.chip(seat), (f" {fit(self.playback.names[seat], 10)} ", "")]
        if seat not in self.playback.open_seats:
            return [
                *row,
                (f"{words.count(public.colonies[seat].hand_size, 'card')}, hidden", "dim"),
            ]
        view = self.playback.view(seat)
        for kind in Kind:
            if cards := view.cards(kind):
                levels = " ".join(str(card.level) for card in cards)
                row += [(str(kind), f"kind{kind:d}"), (f" {levels} ", "bold")]
        return row
