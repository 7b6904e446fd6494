"""A game being played: keys go to the prompt, and its action goes to the table."""

import time

from anthill.view import NOBODY
from tui.flows.frontend import Next
from tui.flows.presenter import WAY_OUT_LABELS, Presenter
from tui.prompts.base import Keys, Prompt
from tui.screen import results, side
from tui.screen.board import Highlights
from tui.screen.dialogs import Menu, Pager
from tui.screen.moment import Moment, touched
from tui.screen.page import ARROWS, NO_EDGES
from tui.screen.rows import Row
from tui.screen.scene import Scene
from tui.screen.seated import SeatedPage
from tui.text import rulebook, status, words
from tui.text.narration import LogLine, Tone

STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_GLANCE_SECONDS = 0.2  # nobody has read a prompt that appeared by itself this recently

_HELP = """\
# Keys
  Enter      do what the prompt says      arrows, hjkl  look at a square
  n          decline                      i             a hint, and why
  Backspace  step back                    e             the event table
  Tab        the next choice              d             the discard pile
  1 to 9, 0  the card of that level       L             the whole log
  + and -    more or fewer                c             chat
  t          trade, as your turn starts   q             leave, concede or call

# Reading the screen
R12 is a stack of 12 Red ants. Beside each colony stand its squares, ants, cards, and Food, Dig \
and Breed tokens. In your hand, +5 is 5 tokens, and +2/5 means that the meld spends 2 of them. \
Squares between ! or × marks were just touched or struck. \
Sync counts the players whose hashes match yours."""


def stepped(square: int, key: str) -> int:
    across, up = STEPS[key]
    return min(7, max(0, square % 8 + across)) + 8 * min(7, max(0, square // 8 + up))


class GamePage(SeatedPage):
    """Finishes with what comes next."""

    def __init__(self, presenter: Presenter) -> None:
        super().__init__(presenter.table)
        self.presenter, self.names, self.log = presenter, presenter.names, presenter.log
        self.cursor: int | None = None
        self._shown_at = 0.0
        self._moment = Moment()
        self._results: results.Results | None = None
        self._on_results = False
        self.log.lines += [LogLine(None, text, Tone.TALK) for text in presenter.opening_lines()]

    @property
    def prompt(self) -> Prompt | None:
        return self.presenter.prompt

    # ---- Following the table

    def follow(self, by_key: bool = False) -> None:
        game = self.presenter.game
        if self.table.status.failed or game.desynced:
            self.finish(Next.QUIT)
            return
        update = self.presenter.follow()
        for notice in update.notices:
            self.note = (notice, "warning")
        self._moment.take(update.events)
        self.log.lines += self.chat.new_lines()
        if update.new_decision:
            self._shown_at = time.monotonic() + (0 if by_key else _GLANCE_SECONDS)
            self.bell = self.bell or update.ring
            if self.prompt:
                self._ask(self.prompt)
        if update.ended:
            self._results, self._on_results = results.Results(game.history), True
            self.note, self.bell = None, True
        mine = game.deciding is not None
        self.title = "Game over" if game.over else "Your move" if mine else "Waiting"

    def _ask(self, prompt: Prompt) -> None:
        self.presenter.prompt, self.cursor = prompt, prompt.cursor

    # ---- Keys

    def command(self, key: str) -> None:
        key = ARROWS.get(key, "+" if key == "=" else key)
        if key in STEPS:
            self._move_cursor(key)
            return
        self._moment.skip()
        if key in ("?", "e", "d", "L"):
            self._reference(key).lay_on(self.pile)
        elif key == "q":
            self._offer_to_leave()
        elif self._results:
            self._after_the_game(key)
        elif self.presenter.game.deciding is None:
            self._while_waiting(key)
        elif self.pressed_at >= self._shown_at:  # a key typed ahead answers nothing
            self._decide(key)

    def _move_cursor(self, key: str) -> None:
        if self.cursor is None:
            view = self.presenter.view
            held = view.squares(view.turn if self.presenter.seat == NOBODY else self.presenter.seat)
            self.cursor = max(held, key=view.ants.__getitem__, default=0)
        self.cursor = stepped(self.cursor, key)
        if self.prompt:
            self.prompt.point(self.cursor)

    def _decide(self, key: str) -> None:
        prompt = self.prompt
        if prompt is None:
            if key == "enter":
                self.presenter.lift_curtain()
                self._shown_at = time.monotonic()
                self.cursor = self.prompt.cursor if self.prompt else None
        elif key == "i":
            self.note = (prompt.hint(), "moment")
        elif isinstance(answer := prompt.press(key), Prompt):
            self._ask(answer)
        else:
            self.table.play(answer)
            self.cursor = None
            self.follow(by_key=True)

    def _while_waiting(self, key: str) -> None:
        if key == "s" and self.presenter.game.may_vote:
            self.table.vote_for_stand_in()
        elif key == "o" and self.presenter.may_copy:
            self.finish(Next.COPY)

    def _after_the_game(self, key: str) -> None:
        if key == "b":
            self._on_results = not self._on_results
        elif key == "r" and self.presenter.may_rematch:
            self.finish(Next.REMATCH)

    def _offer_to_leave(self) -> None:
        if not (ways := self.presenter.ways_out()):
            self.finish(Next.QUIT)
            return

        def chosen(number: int | None) -> None:
            # The game went on behind the menu, so a way out may have closed since.
            still_open = number is not None and ways[number] in self.presenter.ways_out()
            if still_open and (after := self.presenter.take_way_out(ways[number or 0])):
                self.finish(after)

        Menu("Leave the game?", [WAY_OUT_LABELS[way] for way in ways]).lay_on(self.pile, chosen)

    def _reference(self, key: str) -> Pager:
        if key == "e":
            return Pager.of_text("Events", rulebook.event_table())
        if key == "d":
            return Pager.of_text("Discards", words.discards(self.presenter.view))
        if key == "L":
            log = self.log
            pager = Pager(
                "Log", lambda: len(log.lines), lambda n, w: side.told_rows(log.lines[n], w - 2)
            )
            pager.top = None
            return pager
        now = f"# This decision\n{self.prompt.help}\n\n" if self.prompt else ""
        return Pager.of_text("Help", f"{now}{_HELP}\n\n{rulebook.whole()}")

    # ---- Drawing

    def draw(self, width: int, height: int) -> list[Row]:
        footer = self.footer(*self._message(), self._keys(), width)
        lesson = self.presenter.coach(self.prompt) if self.presenter.coach else ""
        if self._results and self._on_results:
            self.edges = NO_EDGES
            talk = [told for told in self.log.lines[-20:] if told.tone is Tone.TALK]
            return self._results.draw(width, height - len(footer), talk, lesson) + footer
        prompt, news = self.prompt, self._moment.showing()
        lit = Highlights(self.cursor, touched=touched(news))
        if prompt:
            lit.marks, lit.changes = prompt.marks(), prompt.changes()
        standings = self.presenter.game.standings
        lines = self.log.lines
        scene = Scene(self.presenter.view, self.names, lines, len(lines), lit, footer, standings)
        scene.status, scene.prompt = self._sync(), prompt
        scene.news, scene.lesson = news, lesson
        if self.presenter.seat == NOBODY or not scene.view.colonies[self.presenter.seat].alive:
            why = (
                "Hands are hidden."
                if self.presenter.shared_keyboard
                else "You are watching: hands are hidden."
            )
            scene.cards = [[], [(f"  {why}", "dim")]]
        rows, self.edges = scene.draw(width, height)
        return rows

    def _sync(self) -> Row:
        if not self.table.status.network:
            return []
        game = self.presenter.game
        if game.in_sync == game.players:
            return [(f"Sync {game.in_sync}/{game.players} ✓", "good")]
        return [(f"Sync {game.in_sync}/{game.players}", "dim")]

    def _message(self) -> tuple[str, str]:
        game = self.presenter.game
        if self._results:
            offer = f" {game.rematch_host} wants a rematch!" if game.rematch_host else ""
            return self._results.verdict + offer, "asking"
        if game.deciding is None:
            return status.waiting(game), "warning" if game.stuck else ""
        clock = "" if game.seconds_left is None else f"{game.seconds_left}s  "
        if self.prompt:
            return clock + self.prompt.question(), "asking"
        return f"{clock}Pass the keyboard to {self.names[game.deciding]}.", "asking"

    def _keys(self) -> Keys:
        presenter = self.presenter
        always = [*self.chat_key, ("L", "log"), ("q", "quit"), ("?", "help")]
        if self._results:
            again = [("r", "rematch")] if presenter.may_rematch else []
            return [*again, ("b", "board" if self._on_results else "results"), *always]
        if self.prompt:
            return [*self.prompt.keys(), ("i", "hint"), *always]
        if presenter.behind_curtain:
            return [("Enter", "show my hand"), *always]
        stand_in = [("s", "let a bot stand in")] if presenter.game.may_vote else []
        copy = [("o", "go on in a copy, against bots")] if presenter.may_copy else []
        return [*stand_in, *copy, ("arrows", "look"), *always]
