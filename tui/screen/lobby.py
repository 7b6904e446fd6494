"""The lobby: who is here, the rules, and how friends get in."""

from anthill.bots import LEVELS
from anthill.options import PRESETS
from net.session import Rules, Table
from tui.flows.frontend import Next
from tui.prompts.base import Keys, cycled
from tui.screen import side
from tui.screen.dialogs import Pager, moved
from tui.screen.rows import Row, fit, indented, paragraph, rule, tall, title_bar
from tui.screen.seated import SeatedPage
from tui.text import rulebook
from tui.text.lobby import (
    GuestAccess,
    invitations,
    likely_length,
    lobby_prompt,
    options_line,
    seat_notes,
    small_print,
)
from tui.text.narration import LogLine
from tui.text.words import COLOURS


class LobbyPage(SeatedPage):
    """Finishes with None when the game starts."""

    title = "Lobby"

    def __init__(self, table: Table, guests: GuestAccess | None) -> None:
        super().__init__(table)
        assert table.status.lobby is not None
        self.lobby, self.picked, self._guests = table.status.lobby, 0, guests
        self._talk: list[LogLine] = []
        self._seated = len(self.lobby.seats)

    def follow(self) -> None:
        self._talk = (self._talk + self.chat.new_lines())[-40:]
        status = self.table.status
        if status.lobby is None or status.failed:
            self.finish()
            return
        self.lobby = status.lobby
        people = sum(1 for seat in self.lobby.seats if not seat.bot)
        self.bell, self._seated = self.bell or people > self._seated, people
        self.picked = max(0, min(self.picked, len(self.lobby.seats) - 1))

    def draw(self, width: int, height: int) -> list[Row]:
        lobby, rules, inner = self.lobby, self.lobby.rules, width - 2
        body: list[Row] = []
        if rules:
            for label, text in invitations(self.table.status, self._guests):
                body += [[(label, "dim"), (text, "bold")]] if label else paragraph(text, inner)
            body += [rule("Seats", inner), *(self._seat(n) for n in range(lobby.size))]
            body += [rule("Rules", inner), *self._rules(rules)]
            body += [row for text in small_print(rules) for row in paragraph(text, inner)]
        footer = self.footer(lobby_prompt(lobby), "asking", self._keys(), width)
        room = height - len(body) - len(footer) - 2
        body += [rule("Chat", inner), *side.log_tail(self._talk, len(self._talk), inner, room)]
        top = title_bar("Lobby", width, f"game {self.table.status.game_id}")
        return [top, *tall(indented(body, 1), height - 1 - len(footer)), *footer]

    def _seat(self, number: int) -> Row:
        pointer = "▸" if number == self.picked and self.lobby.hosting else " "
        row = [(f"{pointer} ", "key"), (f" {COLOURS[number]:<6}", f"colony{number}")]
        if number >= len(self.lobby.seats):
            return [*row, ("  free", "dim")]
        name, notes = self.lobby.seats[number].name, seat_notes(self.lobby, number)
        return [*row, (f"  {fit(name, 30)}", "bold"), (notes, "dim")]

    def _rules(self, rules: Rules) -> list[Row]:
        rows = []
        for preset in PRESETS:
            chosen = preset == rules.preset
            length = likely_length(rules.extras, preset, len(self.lobby.seats))
            text = f"({'*' if chosen else ' '}) {preset:<8} {length}"
            rows.append([(f"  {text}", "bold" if chosen else "dim")])
        return [*rows, *indented(paragraph(options_line(rules.options), 76, "dim"), 2)]

    def _keys(self) -> Keys:
        always = [*self.chat_key, ("?", "help"), ("q", "quit")]
        if not self.lobby.hosting:
            return always
        keys = [("Enter", "start"), ("b", "bot"), ("r", "rules"), ("↑↓", "seat")]
        if self.lobby.seats[self.picked].bot:
            return [*keys[:3], ("←→", "level"), ("x", "remove"), ("f", "first"), *always]
        remove = [("x", "remove")] if self.picked else []
        return [*keys, *remove, ("f", "first"), *always]

    def command(self, key: str) -> None:
        if key == "q":
            self.finish(Next.QUIT)
        elif key == "?":
            Pager.of_text("Help", f"{_HELP}\n\n{rulebook.whole()}").lay_on(self.pile)
        elif self.lobby.hosting and self.lobby.rules:
            self._host_command(self.lobby.rules, key)

    def _host_command(self, rules: Rules, key: str) -> None:
        table, seats = self.table, self.lobby.seats
        self.picked = moved(self.picked, key, len(seats))
        if key == "enter":
            table.start()
        elif key == "b":
            table.add_bot("normal")
            self.picked = len(seats)
        elif key == "x":
            table.remove_seat(self.picked)
        elif key == "r":
            table.choose_preset(cycled(PRESETS, rules.preset, 1))
        elif key == "f":
            table.name_first(self.picked)
        elif key in ("left", "right", "h", "l") and (level := seats[self.picked].bot):
            step = 1 if key in ("right", "l") else -1
            table.set_bot_level(self.picked, cycled(list(LEVELS), level, step))


_HELP = """\
# The host's keys
  Enter   start the game, with two colonies or more
  b       add a bot; Left and Right change its level
  r       switch between the classic and the quick rules
  Up Down pick a seat
  x       remove whoever is in it
  f       name them the smallest player, who goes first"""
