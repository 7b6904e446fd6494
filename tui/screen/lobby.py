"""The lobby: who is here, the rules, and how friends get in."""

from dataclasses import replace

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.protocol.lobby.host import GuestLobby, HostLobby
from net.protocol.record.header import Plan
from net.session.table import Table
from tui.flows.joining import Next
from tui.prompts.base import Keys, turn
from tui.screen import side
from tui.screen.dialogs import Pager, moved
from tui.screen.rows import Row, fit, indented, paragraph, rule, tall, title_bar
from tui.screen.seated import SeatedPage
from tui.text import rulebook, status
from tui.text.narration import Told
from tui.text.words import COLOURS


class LobbyPage(SeatedPage):
    """Finishes with None when the game starts."""

    title = "Lobby"

    def __init__(self, table: Table, lobby: HostLobby | GuestLobby) -> None:
        super().__init__(table)
        self.lobby, self.picked = lobby, 0
        self._talk: list[Told] = []
        self._seated = len(lobby.plan.seats) if lobby.plan else 0

    def follow(self) -> None:
        self._talk = (self._talk + self.new_talk())[-40:]
        if self.table.peer or self.table.node.failure:
            self.finish()
        elif plan := self.lobby.plan:
            people = sum(1 for seat in plan.seats if seat.key)
            self.bell, self._seated = self.bell or people > self._seated, people
            self.picked = min(self.picked, len(plan.seats) - 1)

    def draw(self, width: int, height: int) -> list[Row]:
        lobby, plan, inner = self.lobby, self.lobby.plan, width - 2
        body: list[Row] = []
        if plan:
            for label, text in status.invitations(self.table):
                body += [[(label, "dim"), (text, "bold")]] if label else paragraph(text, inner)
            body += [rule("Seats", inner), *(self._seat(plan, n) for n in range(lobby.size))]
            body += [rule("Rules", inner), *self._rules(plan)]
            body += [row for text in status.small_print(plan) for row in paragraph(text, inner)]
        footer = self.footer(status.in_lobby(lobby), "asking", self._keys(), width)
        room = height - len(body) - len(footer) - 2
        body += [rule("Chat", inner), *side.log_tail(self._talk, len(self._talk), inner, room)]
        top = title_bar("Lobby", width, f"game {lobby.game}")
        return [top, *tall(indented(body, 1), height - 1 - len(footer)), *footer]

    def _seat(self, plan: Plan, number: int) -> Row:
        pointer = "▸" if number == self.picked and isinstance(self.lobby, HostLobby) else " "
        row = [(f"{pointer} ", "key"), (f" {COLOURS[number]:<6}", f"colony{number}")]
        if number >= len(plan.seats):
            return [*row, ("  free", "dim")]
        name, notes = plan.names[number], status.seat_notes(self.table, plan, number)
        return [*row, (f"  {fit(name, 30)}", "bold"), (notes, "dim")]

    def _rules(self, plan: Plan) -> list[Row]:
        rows = []
        for preset in PRESETS:
            chosen = preset == plan.preset
            text = f"({'*' if chosen else ' '}) {preset:<8} {status.likely_length(plan, preset)}"
            rows.append([(f"  {text}", "bold" if chosen else "dim")])
        return [*rows, *indented(paragraph(status.options_line(plan.options), 76, "dim"), 2)]

    def _keys(self) -> Keys:
        always = [*self.chat_key, ("?", "help"), ("q", "quit")]
        if not isinstance(self.lobby, HostLobby):
            return always
        keys = [("Enter", "start"), ("b", "bot"), ("r", "rules"), ("↑↓", "seat")]
        seat = self.lobby.plan.seats[self.picked]
        if seat.bot:
            return [*keys[:3], ("←→", "level"), ("x", "remove"), ("f", "first"), *always]
        return [*keys, *[("x", "remove")] * bool(self.picked), ("f", "first"), *always]

    def command(self, key: str) -> None:
        if key == "q":
            self.finish(Next.QUIT)
        elif key == "?":
            Pager.of_text("Help", f"{_HELP}\n\n{rulebook.whole()}").lay_on(self.pile)
        elif isinstance(self.lobby, HostLobby):
            with self.table.acting():
                self._host_command(self.lobby, key)

    def _host_command(self, lobby: HostLobby, key: str) -> None:
        plan = lobby.plan
        self.picked = moved(self.picked, key, len(plan.seats))
        seat = plan.seats[self.picked]
        if key == "enter":
            lobby.start()
        elif key == "b":
            lobby.add_bot("normal")
            self.picked = len(plan.seats)
        elif key == "x":
            lobby.remove(self.picked)
        elif key == "r":
            lobby.choose_preset(turn(PRESETS, plan.preset, 1))
        elif key == "f":
            lobby.name_first(self.picked)
        elif key in ("left", "right", "h", "l") and seat.bot:
            level = turn(list(LEVELS), seat.bot, 1 if key in ("right", "l") else -1)
            seats = tuple(replace(s, bot=level) if s == seat else s for s in plan.seats)
            lobby.change(replace(plan, seats=seats))


_HELP = """\
# The host's keys
  Enter   start the game, with two colonies or more
  b       add a bot; Left and Right change its level
  r       switch between the classic and the quick rules
  Up Down pick a seat
  x       remove whoever is in it
  f       name them the smallest player, who goes first"""
