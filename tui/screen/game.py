"""A game being played: keys go to the prompt, and its action goes to the table."""

import math
import time

from anthill.view import NOBODY
from net.protocol.lockstep.peer import Peer
from net.session.table import Table
from tui.flows import leaving
from tui.flows.hotseat import Curtain
from tui.flows.joining import Coach, Next
from tui.prompts import prompt_for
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
from tui.text.narration import Story, Told, Tone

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

    def __init__(self, table: Table, peer: Peer, coach: Coach | None) -> None:
        super().__init__(table)
        self.peer, self.coach, self.names = peer, coach, peer.plan.names
        self.curtain = Curtain(table, peer)
        self.story = Story([self.curtain.seat])
        self.prompt: Prompt | None = None
        self.cursor: int | None = None
        self._shown_at = 0.0
        self._moment = Moment()
        self._comings = status.Comings()
        self._results: results.Results | None = None
        self._on_results = False

        self.story.follow(peer.record, peer.me, table.returning)
        opening = [] if coach else status.opening_lines(table, peer.plan)
        self.story.lines += [Told(None, text, Tone.TALK) for text in opening]

    # ---- Following the table

    def follow(self) -> None:
        table, peer, lines = self.table, self.peer, self.story
        if table.node.failure or peer.desync:
            self.finish(Next.QUIT)
            return
        if notice := table.take_notice():
            self.note = (notice, "warning")
        start = lines.follow(peer.record, peer.me)
        self._moment.take(lines.lines[start:])
        lines.lines += [Told(seat, text, Tone.TALK) for seat, text in self._comings.news(peer)]
        lines.lines += self.new_talk()
        self._follow_decision(by_key=False)
        if table.over and not self._results:
            self._results, self._on_results = results.Results(peer.record), True
            self.note, self.bell = None, True
        mine = table.deciding is not None
        self.title = "Game over" if table.over else "Your move" if mine else "Waiting"

    def _follow_decision(self, by_key: bool) -> None:
        if not self.curtain.follow():
            return
        seat, self.prompt = self.table.deciding, None
        self._shown_at = time.monotonic() + (0 if by_key else _GLANCE_SECONDS)
        if seat is None:
            return
        self.bell = not by_key
        if seat == self.curtain.seat:
            self._ask(prompt_for(self.curtain.view(), self.names))

    def _ask(self, prompt: Prompt) -> None:
        self.prompt, self.cursor = prompt, prompt.cursor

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
        elif self.table.deciding is None:
            self._while_waiting(key)
        elif self.pressed_at >= self._shown_at:  # a key typed ahead answers nothing
            self._decide(key, self.table.deciding)

    def _move_cursor(self, key: str) -> None:
        if self.cursor is None:
            view = self.curtain.view()
            held = view.squares(view.turn if self.curtain.seat == NOBODY else self.curtain.seat)
            self.cursor = max(held, key=view.ants.__getitem__, default=0)
        self.cursor = stepped(self.cursor, key)
        if self.prompt:
            self.prompt.point(self.cursor)

    def _decide(self, key: str, seat: int) -> None:
        prompt = self.prompt
        if prompt is None:
            if key == "enter":
                self.curtain.lift(seat)
                self._shown_at = time.monotonic()
                self._ask(prompt_for(self.curtain.view(), self.names))
        elif key == "i":
            self.note = (prompt.hint(), "moment")
        elif isinstance(answer := prompt.press(key), Prompt):
            self._ask(answer)
        else:
            self.table.play(answer)
            self.cursor = None
            self._follow_decision(by_key=True)

    def _while_waiting(self, key: str) -> None:
        if key == "s" and self.peer.may_vote:
            self.table.vote()
        elif key == "o" and leaving.may_copy(self.table):
            self.finish(Next.COPY)

    def _after_the_game(self, key: str) -> None:
        if key == "b":
            self._on_results = not self._on_results
        elif key == "r" and not self.coach and leaving.may_rematch(self.table):
            self.finish(Next.REMATCH)

    def _offer_to_leave(self) -> None:
        ways = {} if self.coach else leaving.ways(self.table, self.curtain.seat)
        if not ways:
            self.finish(Next.QUIT)
            return

        def chosen(number: int | None) -> None:
            # The game went on behind the menu, so a way out may have closed since.
            still = leaving.ways(self.table, self.curtain.seat)
            way = None if number is None else still.get(list(ways)[number])
            if way and (after := way()):
                self.finish(after)

        Menu("Leave the game?", list(ways)).lay_on(self.pile, chosen)

    def _reference(self, key: str) -> Pager:
        if key == "e":
            return Pager.of_text("Events", rulebook.event_table())
        if key == "d":
            return Pager.of_text("Discards", words.discards(self.curtain.view()))
        if key == "L":
            story = self.story
            pager = Pager(
                "Log", lambda: len(story.lines), lambda n, w: side.told_rows(story.lines[n], w - 2)
            )
            pager.top = None
            return pager
        now = f"# This decision\n{self.prompt.help}\n\n" if self.prompt else ""
        return Pager.of_text("Help", f"{now}{_HELP}\n\n{rulebook.whole()}")

    # ---- Drawing

    def draw(self, width: int, height: int) -> list[Row]:
        footer = self.footer(*self._message(), self._keys(), width)
        lesson = self.coach(self.prompt) if self.coach else ""
        if self._results and self._on_results:
            self.edges = NO_EDGES
            talk = [told for told in self.story.lines[-20:] if told.tone is Tone.TALK]
            return self._results.draw(width, height - len(footer), talk, lesson) + footer
        prompt, news = self.prompt, self._moment.showing()
        lit = Highlights(self.cursor, touched=touched(news))
        if prompt:
            lit.marks, lit.changes = prompt.marks(), prompt.changes()
        standings = [status.standing(self.peer, seat) for seat in range(len(self.names))]
        lines = self.story.lines
        scene = Scene(self.curtain.view(), self.names, lines, len(lines), lit, footer, standings)
        scene.status, scene.prompt = self._sync(), prompt
        scene.news, scene.lesson = news, lesson
        if self.curtain.seat == NOBODY or not scene.view.colonies[self.curtain.seat].alive:
            why = (
                "Hands are hidden."
                if self.curtain.shared
                else "You are watching: hands are hidden."
            )
            scene.cards = [[], [(f"  {why}", "dim")]]
        rows, self.edges = scene.draw(width, height)
        return rows

    def _sync(self) -> Row:
        if not self.table.transport:
            return []
        agreeing, players = status.agreement(self.peer)
        if agreeing == players:
            return [(f"Sync {agreeing}/{players} ✓", "good")]
        return [(f"Sync {agreeing}/{players}", "dim")]

    def _message(self) -> tuple[str, str]:
        table, peer = self.table, self.peer
        if self._results:
            host = status.rematch_host(peer)
            return self._results.verdict + f" {host} wants a rematch!" * bool(host), "asking"
        if table.deciding is None:
            return status.waiting(peer), "warning" if status.stuck(peer) else ""
        deadline = table.pilot and table.pilot.deadline
        clock = f"{max(0, math.ceil(deadline - table.node.now))}s  " if deadline else ""
        if self.prompt:
            return clock + self.prompt.question(), "asking"
        return f"{clock}Pass the keyboard to {self.names[table.deciding]}.", "asking"

    def _keys(self) -> Keys:
        always = [*self.chat_key, ("L", "log"), ("q", "quit"), ("?", "help")]
        if self._results:
            again = [("r", "rematch")] * (not self.coach and leaving.may_rematch(self.table))
            return [*again, ("b", "board" if self._on_results else "results"), *always]
        if self.prompt:
            return [*self.prompt.keys(), ("i", "hint"), *always]
        if self.table.deciding is not None:
            return [("Enter", "show my hand"), *always]
        stand_in = [("s", "let a bot stand in")] * self.peer.may_vote
        copy = [("o", "go on in a copy, against bots")] * leaving.may_copy(self.table)
        return [*stand_in, *copy, ("arrows", "look"), *always]
