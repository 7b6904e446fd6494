"""A game, line by line."""

from collections.abc import Callable

from anthill.actions import Ask
from anthill.board import parse_square
from anthill.view import NOBODY, View
from tui.flows.frontend import Next
from tui.flows.presenter import Presenter, WayOut
from tui.plain import describe, parser
from tui.plain.keyboard import Keyboard
from tui.plain.seated import Seated
from tui.text import hints, rulebook, status, words
from tui.text.lobby import score_line

_HELP = """\
Enter alone takes the move that is proposed. At any time:
board, hand, look c4, discards, events, rules: read them out.
hint: a move and its reason. say TEXT: chat. status: who is awaited.
quit: come back later. bot: hand your seat to a bot. concede. call: propose to stop and score."""
_WAYS_OUT = {"bot": WayOut.HAND_TO_BOT, "concede": WayOut.CONCEDE, "call": WayOut.CALL}
_RECAP_LINES = 60


class PlainGame(Seated):
    def __init__(
        self,
        presenter: Presenter,
        keyboard: Keyboard,
        say: Callable[[str], None],
        ring: Callable[[], None],
    ) -> None:
        super().__init__(presenter.table, keyboard, say)
        self.presenter, self.names, self._ring = presenter, presenter.names, ring
        self._examples_given: set[Ask | None] = set()
        self._stuck, self._rematch_host = "", ""  # as last said

        seat, log = presenter.seat, presenter.log
        you = "Hands are hidden" if seat == NOBODY else f"You are {self.names[seat]}"
        game_id, options = self.table.status.game_id, presenter.game.rules.options
        say(f"Game {game_id}, {options}. {you}. Type help for the commands.")
        recap = [line.text for line in log.lines[log.recap_start :][-_RECAP_LINES:]]
        for line in [*presenter.opening_lines(), *recap]:
            say(line)
        say(describe.board(presenter.view, self.names))

    def tell(self) -> bool:
        update, game = self.presenter.follow(), self.presenter.game
        for text in [*update.notices, *(line.text for line in update.events + update.arrivals)]:
            self.say(text)
        stuck = self._waiting() if game.stuck else ""
        if stuck not in ("", self._stuck):
            self.say(stuck)
        self._stuck = stuck
        if update.ring:
            self._ring()
        if update.new_decision and game.deciding is not None:
            if self.presenter.behind_curtain:
                who = self.names[game.deciding]
                self.say("\n" * 40 + f"Pass the keyboard to {who}, who presses Enter.")
            else:
                self._ask()
        if update.ended:
            self._tell_the_end()
        if game.over and game.rematch_host != self._rematch_host:
            self._rematch_host = game.rematch_host
            self.say(f"{game.rematch_host} wants a rematch!")
        if game.desynced:
            self.after = Next.QUIT
        return True

    def _waiting(self) -> str:
        text = status.waiting(self.presenter.game)
        if self.presenter.game.may_vote:
            text += " Type standin to let a bot stand in."
        if self.presenter.may_copy:
            text += " Type copy to go on against bots."
        return text

    def _tell_the_end(self) -> None:
        self.say(describe.board(self.presenter.view, self.names))
        if self.presenter.coach or not self.keyboard.live:
            self.after = Next.QUIT
        else:
            if self.table.status.wins:
                self.say(score_line(self.table.status.wins_with_this_game()))
            self.say("The game is over. Type rematch or quit.")

    def _ask(self) -> None:
        presenter, view = self.presenter, self.presenter.view
        assert presenter.prompt is not None
        steps, _ = parser.preselected(presenter.prompt)
        if view.ask in (Ask.WORK, Ask.TRADE, Ask.DEFEND):
            self.say(describe.hand(view))
        if presenter.coach:
            for lesson in dict.fromkeys(map(presenter.coach, steps)):
                self.say(lesson)
        question = " ".join(step.question() for step in steps)
        if timer := presenter.game.rules.timer:
            question += f" You have {timer:g} seconds."
        self.say(question)
        keys = steps[0].keys()
        how = f"Enter to {keys[0][1]}."
        if len(keys) > 1 and view.ask not in self._examples_given:  # once is enough, read aloud
            self._examples_given.add(view.ask)
            how += f" Or like: {self._examples(view)}"
        self.say(how)

    def _examples(self, view: View) -> str:
        examples = parser.EXAMPLES[view.ask or Ask.WORK]
        marching = view.options.march and view.ask is Ask.FIGHT
        return f"{examples}; {parser.MARCHING}" if marching else examples

    def needs_player(self) -> bool:
        return self.presenter.game.deciding is not None

    def is_early(self, verb: str) -> bool:
        return verb in ("", "ok", "call", "hint", "i", *parser.VERBS) and not self.needs_player()

    async def command(self, verb: str, rest: str) -> None:
        presenter, game = self.presenter, self.presenter.game
        if reply := self._look_up(verb, rest):
            self.say(reply)
        elif verb in _WAYS_OUT and not presenter.coach:
            self.after = presenter.take_way_out(_WAYS_OUT[verb])
        elif verb == "standin" and game.may_vote:
            self.table.vote_for_stand_in()
        elif verb == "copy" and presenter.may_copy:
            self.after = Next.COPY
        elif verb == "rematch" and presenter.may_rematch:
            self.after = Next.REMATCH
        elif game.deciding is None:
            self.say("Type rematch or quit." if game.over else self._waiting())
        elif presenter.behind_curtain:
            presenter.lift_curtain()
            self._ask()
        elif verb in ("hint", "i"):
            self.say(hints.hint(presenter.view))
        elif verb == "status":
            self._ask()
        else:
            self.table.play(parser.parse(f"{verb} {rest}", presenter.view, self.names))

    def _look_up(self, verb: str, rest: str) -> str:
        view = self.presenter.view
        if verb in ("help", "?"):
            if self.presenter.prompt is None:
                return _HELP
            return f"{_HELP}\nNow, something like: {self._examples(view)}"
        if verb == "board" or (verb == "look" and not rest):
            return describe.board(view, self.names)
        if verb == "hand":
            return "Hands are hidden." if view.seat == NOBODY else describe.hand(view)
        if verb == "look":
            try:
                return "; ".join(
                    words.square(view, self.names, parse_square("".join(rest.split())))
                )
            except ValueError as error:
                return str(error)
        texts = {"discards": words.discards(view), "events": rulebook.event_table()}
        return rulebook.wrapped(texts.get(verb, ""))
