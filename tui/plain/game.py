"""A game, line by line."""

import asyncio
from collections.abc import Callable

from anthill.actions import Ask, Attack, Offer
from anthill.board import parse_square
from anthill.view import NOBODY, View
from net.errors import RefusedError
from tui.flows.frontend import Next
from tui.flows.leaving import WAY_OUT_LABELS, WayOut, take_way_out, ways_out
from tui.flows.presenter import Presenter
from tui.plain import describe, parser
from tui.plain.examples import examples
from tui.plain.keyboard import Keyboard
from tui.plain.phrase import Phrase
from tui.plain.seated import Seated
from tui.text import hints, overview, rulebook, status, words
from tui.text.lobby import score_line

_HELP = """\
Enter alone takes the move that is proposed. At any time:
board, hand, look c4, discards, events, rules: read them out.
hint: a move and its reason. say TEXT: chat. status: who is awaited.
quit: come back later. bot: hand your seat to a bot. concede. call: propose to stop and score."""
_MORE_HELP = """\
front, income, unseen, table: what you need to choose well. overview: all four. odds: of an attack.
trade: have your next turn stop for one. mute NAME, unmute NAME: a rival's offers.
undo: take back your last choice, when you play alone against bots."""
_WAYS_OUT = {"bot": WayOut.HAND_TO_BOT, "concede": WayOut.CONCEDE, "call": WayOut.CALL}
_RECAP_LINES = 60


class PlainGame(Seated):
    bare_verbs = (*_WAYS_OUT, "standin", "copy", "rematch", "review", "undo", "u")

    def __init__(
        self,
        presenter: Presenter,
        keyboard: Keyboard,
        say: Callable[[str], None],
        ring: Callable[[], None],
        again: bool,
    ) -> None:
        super().__init__(presenter.table, keyboard, say)
        self.presenter, self.names, self._ring = presenter, presenter.names, ring
        self._examples_given: set[object] = set()
        self._stuck, self._rematch_host = "", ""  # as last said
        self._unconfirmed: WayOut | None = None

        seat, log = presenter.seat, presenter.log
        you = "Hands are hidden" if seat == NOBODY else f"You are {self.names[seat]}"
        game_id, options = self.table.status.game_id, presenter.game.rules.options
        say(f"Game {game_id}, {options}. {you}. Type help for the commands.")
        recap = [line.text for line in log.lines[log.recap_start :][-_RECAP_LINES:]]
        # A learner did not play those rounds, and whoever is back from a review has heard them.
        if (presenter.coach and not presenter.scripted) or again:
            recap = []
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
            earlier, self._rematch_host = self._rematch_host, game.rematch_host
            offer = f"{game.rematch_host} wants a rematch!"
            self.say(offer if game.rematch_host else f"{earlier}'s offer is withdrawn.")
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
            missed = status.missed_the_end(self.presenter.game)
            self.say(f"The game is over.{missed} Type review, rematch or quit.")

    def _ask(self) -> None:
        presenter, view = self.presenter, self.presenter.view
        assert presenter.prompt is not None
        steps, action = parser.preselected(presenter.prompt)
        if view.ask in (Ask.WORK, Ask.TRADE, Ask.DEFEND):
            self.say(describe.hand(view))
        if coach := presenter.coach:
            for lesson in filter(None, dict.fromkeys(map(coach.lesson, steps))):
                self.say(lesson)
        if isinstance(action, Offer):  # its last step says it all
            steps = steps[-1:]
        question = " ".join(step.question() for step in steps)
        if timer := presenter.game.rules.timer:
            question += f" You have {timer:g} seconds."
        self.say(question)
        if not presenter.scripted:
            for detail in filter(None, (step.detail() for step in steps)):
                self.say(detail)
        keys = steps[0].keys()
        how = f"Enter to {'offer it' if isinstance(action, Offer) else keys[0][1]}."
        has_choices = len([key for key, _ in keys if key != "m" or view.ask is not Ask.TRADE]) > 1
        kind = view.ask, bool(view.excess) and not presenter.scripted
        # Once is enough, read aloud.
        if (has_choices and kind not in self._examples_given) or presenter.asked_to_trade:
            self._examples_given.add(kind)
            how += f" Or like: {self._examples(view)}"
        self.say(how)

    def _examples(self, view: View) -> str:
        if not self.presenter.scripted:
            return examples(view, self.names)
        fixed = parser.EXAMPLES[view.ask or Ask.WORK]  # a script's output must not change
        marching = view.options.march and view.ask is Ask.FIGHT
        return f"{fixed}; {parser.MARCHING}" if marching else fixed

    def needs_player(self) -> bool:
        return self.presenter.game.deciding is not None

    def is_early(self, verb: str) -> bool:
        return (
            verb in ("", "ok", "call", "hint", "i", "odds", "undo", *parser.VERBS)
            and not self.needs_player()
        )

    async def command(self, verb: str, rest: str) -> None:
        presenter, game = self.presenter, self.presenter.game
        if self._unconfirmed:
            self._confirm(self._unconfirmed, f"{verb} {rest}".strip())
        elif reply := self._look_up(verb, rest):
            self.say(reply)
        elif verb in _WAYS_OUT and not presenter.coach:
            self._leave(_WAYS_OUT[verb])
        elif verb in ("undo", "u"):
            presenter.take_back()
        elif verb in ("mute", "unmute"):
            self._mute(verb, Phrase(rest))
        elif verb == "trade" and not (presenter.at_work or presenter.scripted):
            presenter.ask_to_trade()
        elif verb == "standin" and game.may_vote:
            self.table.vote_for_stand_in()
        elif verb == "copy" and presenter.may_copy:
            self.after = Next.COPY
        elif verb == "review" and presenter.may_review:
            self.after = Next.REVIEW
        elif verb == "rematch" and presenter.may_rematch:
            self.after = Next.REMATCH
        elif game.deciding is None:
            self.say("Type rematch or quit." if game.over else self._waiting())
        elif presenter.behind_curtain and (verb or rest) and not presenter.scripted:
            self.say(f"Only Enter shows {self.names[game.deciding]}'s hand.")
        elif presenter.behind_curtain:
            presenter.lift_curtain()
            self._ask()
        elif verb in ("hint", "i"):
            self.say(await asyncio.to_thread(hints.hint, presenter.view))
        elif verb == "status":
            self._ask()
        elif verb == "odds":
            action = parser.parse(f"attack {rest}", presenter.view, self.names)
            assert isinstance(action, Attack)
            if action not in presenter.view.attacks():
                raise RefusedError("You cannot make that attack.")
            self.say(overview.odds(presenter.view, action))
        elif presenter.prompt and not (verb or rest):
            self.table.play(parser.preselected(presenter.prompt)[1])
        else:
            line = f"{verb} {rest}"
            self.table.play(parser.parse(line, presenter.view, self.names, presenter.adviser))

    def _leave(self, way: WayOut) -> None:
        if self.presenter.scripted or way not in ways_out(self.presenter):
            self.after = take_way_out(self.presenter, way)
        else:
            self._unconfirmed = way
            self.say(f"{WAY_OUT_LABELS[way]}? Type yes, or anything else to keep playing.")

    def _confirm(self, way: WayOut, answer: str) -> None:
        if self.keyboard.pasted:  # typed before the question could be read
            return
        self._unconfirmed = None
        if answer in ("yes", "y"):
            self.after = take_way_out(self.presenter, way)
        else:
            self.say("You keep playing.")

    def _mute(self, verb: str, phrase: Phrase) -> None:
        view = self.presenter.view
        if view.seat == NOBODY:
            raise RefusedError("Only a player whose hand is showing gets offers.")
        offering = view.ask is Ask.TRADE and view.turn != view.seat and not phrase.left
        rival = view.turn if offering else parser.rival_named(phrase, view, self.names)
        phrase.finish()
        self.say(f"{self.names[rival]}'s offers are {verb}d.")
        if verb == "mute":
            self.presenter.mute(rival)
        else:
            self.presenter.unmute([rival])

    def _look_up(self, verb: str, rest: str) -> str:
        view = self.presenter.view
        if verb in ("help", "?"):
            text = _HELP if self.presenter.scripted else f"{_HELP}\n{_MORE_HELP}"
            now = f"\nNow, something like: {self._examples(view)}" if self.presenter.prompt else ""
            return text + now
        if verb in overview.SECTIONS:
            return rulebook.wrapped(overview.section(verb, self.presenter.game, view))
        if verb == "overview":
            return rulebook.wrapped(overview.whole(self.presenter.game, view))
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
