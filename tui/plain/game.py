"""A game, line by line."""

from collections.abc import Callable

from anthill.actions import Ask, IllegalActionError
from anthill.board import parse_square
from anthill.view import NOBODY, View
from net.protocol.lockstep.peer import Peer
from net.session.table import Table
from tui.flows import leaving
from tui.flows.hotseat import Curtain
from tui.flows.joining import Coach, Next
from tui.plain import describe as reading
from tui.plain import parser as moves
from tui.plain.keyboard import Keyboard
from tui.plain.seated import Seated
from tui.prompts import prompt_for
from tui.text import hints, rulebook, status, words
from tui.text.narration import Story

_HELP = """\
Enter alone takes the move that is proposed. At any time:
board, hand, look c4, discards, events, rules: read them out.
hint: a move and its reason. say TEXT: chat. status: who is awaited.
quit: come back later. bot: hand your seat to a bot. concede. call: propose to stop and score."""
_WAYS_OUT = {"bot": leaving.TO_BOT, "concede": leaving.CONCEDE, "call": leaving.CALL}
_RECAP_LINES = 60


class PlainGame(Seated):
    def __init__(
        self,
        table: Table,
        keyboard: Keyboard,
        say: Callable[[str], None],
        peer: Peer,
        coach: Coach | None,
        ring: Callable[[], None],
    ) -> None:
        super().__init__(table, keyboard, say)
        self.peer, self.names, self._coach, self._ring = peer, peer.plan.names, coach, ring
        self.curtain = Curtain(table, peer)
        self._story, self._comings = Story([self.curtain.seat]), status.Comings()
        self._asking, self._taught = False, set[Ask | None]()
        self._stuck, self._host, self._over = "", "", False

        self._story.follow(peer.record, peer.me, table.returning)
        you = (
            f"You are {self.names[self.curtain.seat]}"
            if self.curtain.seat != NOBODY
            else "Hands are hidden"
        )
        say(f"Game {peer.game}, {peer.plan.options}. {you}. Type help for the commands.")
        recap = [told.text for told in self._story.lines[self._story.recap :][-_RECAP_LINES:]]
        for line in recap if coach else [*status.opening_lines(table, peer.plan), *recap]:
            say(line)
        say(reading.board(self.curtain.view(), self.names))

    def tell(self) -> bool:
        table, peer = self.table, self.peer
        if notice := table.take_notice():
            self.say(notice)
        start = self._story.follow(peer.record, peer.me)
        for told in self._story.lines[start:]:
            self.say(told.text)
        for _, text in self._comings.news(peer):
            self.say(text)
        stuck = self._waiting() if status.stuck(peer) else ""
        if stuck not in ("", self._stuck):
            self.say(stuck)
        self._stuck = stuck
        self._follow_decision()
        if table.over:
            self._tell_the_end()
        if peer.desync:
            self.after = Next.QUIT
        return True

    def _waiting(self) -> str:
        vote = " Type standin to let a bot stand in." * self.peer.may_vote
        copy = " Type copy to go on against bots." * leaving.may_copy(self.table)
        return status.waiting(self.peer) + vote + copy

    def _tell_the_end(self) -> None:
        if not self._over:
            self._over = True
            self.say(reading.board(self.curtain.view(), self.names))
            if self._coach or not self.keyboard.live:
                self.after = Next.QUIT
            else:
                self.say("The game is over. Type rematch or quit.")
        if (host := status.rematch_host(self.peer)) != self._host:
            self._host = host
            self.say(f"{host} wants a rematch!")

    def _follow_decision(self) -> None:
        if not self.curtain.follow():
            return
        seat = self.table.deciding
        if not self._asking:
            self._ring()
        self._asking = seat is not None
        if seat == self.curtain.seat:
            self._ask()
        elif seat is not None:
            self.say("\n" * 40 + f"Pass the keyboard to {self.names[seat]}, who presses Enter.")

    def _ask(self) -> None:
        view = self.curtain.view()
        steps, _ = moves.preselected(prompt_for(view, self.names))
        if view.ask in (Ask.WORK, Ask.TRADE, Ask.DEFEND):
            self.say(reading.hand(view))
        for lesson in dict.fromkeys(map(self._coach, steps)) if self._coach else ():
            self.say(lesson)
        timer = f" You have {self.peer.plan.timer:g} seconds." if self.peer.plan.timer else ""
        self.say(" ".join(step.question() for step in steps) + timer)
        keys = steps[0].keys()
        teach = len(keys) > 1 and view.ask not in self._taught  # once is enough, read aloud
        self._taught |= {view.ask} if teach else set()
        self.say(f"Enter to {keys[0][1]}." + f" Or like: {self._examples(view)}" * teach)

    def _examples(self, view: View) -> str:
        marching = view.options.march and view.ask is Ask.FIGHT
        return moves.EXAMPLES[view.ask or Ask.WORK] + f"; {moves.MARCHING}" * marching

    def needs_player(self) -> bool:
        return self.table.deciding is not None

    def is_early(self, verb: str) -> bool:
        return verb in ("", "ok", "call", "hint", "i", *moves.VERBS) and not self.needs_player()

    def command(self, verb: str, rest: str) -> None:
        table, seat = self.table, self.table.deciding
        if reply := self._look_up(verb, rest):
            self.say(reply)
        elif verb in _WAYS_OUT and not self._coach:
            if not (way := leaving.ways(table, self.curtain.seat).get(_WAYS_OUT[verb])):
                raise IllegalActionError(leaving.WHY_NOT[_WAYS_OUT[verb]])
            self.after = way()
        elif verb == "standin" and self.peer.may_vote:
            table.vote()
        elif verb == "copy" and leaving.may_copy(table):
            self.after = Next.COPY
        elif verb == "rematch" and table.over and leaving.may_rematch(table):
            self.after = Next.REMATCH
        elif seat is None:
            self.say("Type rematch or quit." if table.over else self._waiting())
        elif seat != self.curtain.seat:
            self.curtain.lift(seat)
            self._ask()
        elif verb in ("hint", "i"):
            self.say(hints.hint(self.curtain.view()))
        elif verb == "status":
            self._ask()
        else:
            table.play(moves.parse(f"{verb} {rest}", self.curtain.view(), self.names))

    def _look_up(self, verb: str, rest: str) -> str:
        view = self.curtain.view()
        if verb in ("help", "?"):
            asked = self.table.deciding == self.curtain.seat
            return _HELP + f"\nNow, something like: {self._examples(view)}" * asked
        if verb == "board" or (verb == "look" and not rest):
            return reading.board(view, self.names)
        if verb == "hand":
            return "Hands are hidden." if self.curtain.seat == NOBODY else reading.hand(view)
        if verb == "look":
            try:
                return "; ".join(
                    words.square(view, self.names, parse_square("".join(rest.split())))
                )
            except ValueError as error:
                return str(error)
        texts = {"discards": words.discards(view), "events": rulebook.event_table()}
        return rulebook.wrapped(texts.get(verb, ""))
