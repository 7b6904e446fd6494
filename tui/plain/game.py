"""A game, line by line."""

import asyncio
import re

from anthill.actions import Ask, Attack, Offer
from anthill.board import parse_square
from anthill.view import NOBODY, View
from net.errors import AnthillError, RefusedError
from tui.flows.background import run_in_background
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, Decision, GameOver, GameViewModel, LeaveOption
from tui.plain import describe, parser
from tui.plain.phrase import Phrase
from tui.plain.seated import Console, PlainTable
from tui.text import habits, overview, rulebook, words
from tui.text.lobby import score_line

_HELP = """\
Enter alone takes the move that is proposed. At any time:
board, hand, look c4, discards, events, rules: read them out.
hint: a move and its reason. say TEXT: chat. status: who is awaited.
quit: come back later. bot: hand your seat to a bot. concede. call: propose to stop and score.
front, income, unseen, table: what you need to choose well. overview: all four. odds: of an attack.
trade: have your next turn stop for one. mute NAME, unmute NAME: a rival's offers.
habits: how to win. use: have Enter take the hint's move. attack c4 stay: do not move in.
undo: take back your last choice, when you play alone against bots."""
_WAYS_OUT = {
    "bot": LeaveOption.HAND_TO_BOT,
    "concede": LeaveOption.CONCEDE,
    "call": LeaveOption.CALL,
}
_STAY = re.compile(r"(?i)(\band )?\bstay( put)?\b")
_NEXT = {"copy": AfterTable.COPY, "review": AfterTable.REVIEW, "rematch": AfterTable.REMATCH}


def _waiting(picture: GameViewModel) -> str:
    vote = " Type standin to let a bot stand in." if picture.may_vote else ""
    copy = " Type copy to go on against bots." if AfterTable.COPY in picture.may_go_on_to else ""
    claim = " Type claim to have the club concede for them." if picture.may_claim else ""
    return picture.waiting + vote + copy + claim


class PlainGame(PlainTable):
    """Says how each picture differs from the last, and turns words into commands."""

    bare_verbs = (*_WAYS_OUT, *_NEXT, "standin", "claim", "undo", "u")

    def __init__(self, controller: GameController, console: Console, again: bool) -> None:
        super().__init__(controller, console)
        self._controller = controller
        self._examples_given: set[object] = set()
        self._will_stay = False
        self._unconfirmed: LeaveOption | None = None
        self._again, self._explaining = again, set[asyncio.Task[None]]()
        self._summed_up = (0, 0)  # the last round and turn that began with a summary

        picture = self.picture
        self.names, view = picture.names, picture.view
        self._said = picture.blank()
        you = "Hands are hidden" if view.seat == NOBODY else f"You are {self.names[view.seat]}"
        self.say(f"Game {picture.about.id}, {view.options}. {you}. Type help for the commands.")
        opening, recap = controller.introduction
        # A learner did not play those rounds, and whoever is back from a review has heard them.
        if controller.coached or again:
            recap = []
        self.say("\n".join([*opening, *recap, describe.board(view, self.names)]))

    @property
    def picture(self) -> GameViewModel:
        return self._controller.picture

    async def run(self) -> AfterTable | None:
        try:
            return await super().run()
        finally:
            for task in self._explaining:
                task.cancel()

    # ---- Pictures into sentences

    async def _explain(self) -> None:
        try:
            review = await self._controller.open_review()
        except AnthillError as error:
            self.say(str(error))
            return
        await run_in_background(review.analyse())
        self.say(f"{review.question}: {review.answer(review.seat == self.picture.view.seat)}")

    def say_news(self) -> bool:
        said, now = self._said, self.picture
        self._said = now
        lines = [line.text for line in now.log.since(said.log)]
        for text in [*now.notices[len(said.notices) :], *lines]:
            self.say(text)
        if now.stuck and not (said.stuck and _waiting(said) == _waiting(now)):
            self.say(_waiting(now))
        if now.rings > said.rings:
            self.ring()
        if now.decision and now.is_new_decision(said):
            self._ask(now.decision)
        turn_has_passed = now.view.turn != said.view.turn == now.view.seat
        if turn_has_passed and now.outlook:
            self.say(now.outlook)
        if now.ending:
            self._say_ending(now.ending, said.ending)
        if self._controller.stopped:
            self.after = AfterTable.QUIT
        return True

    def _say_ending(self, ending: GameOver, earlier: GameOver | None) -> None:
        if earlier is None:
            self.say(describe.board(self.picture.view, self.names))
            if self._controller.coached or self.audience.types_ahead:
                self.after = AfterTable.QUIT
            else:
                if ending.wins:
                    self.say(score_line(ending.wins))
                self.say(f"The game is over.{ending.missed_by} Type review, rematch or quit.")
                if not self._again:
                    self._explaining.add(asyncio.create_task(self._explain()))
        elif ending.missed_by and ending.missed_by != earlier.missed_by:
            self.say(ending.missed_by.strip())
        host, host_before = ending.rematch_host, earlier.rematch_host if earlier else ""
        if host != host_before:
            self.say(f"{host} wants a rematch!" if host else f"{host_before}'s offer is withdrawn.")

    def _ask(self, decision: Decision) -> None:
        picture, view, steps = self.picture, self.picture.view, decision.steps
        if picture.behind_curtain:
            who = self.names[decision.seat]
            self.say("\n" * 40 + f"Pass the keyboard to {who}, who presses Enter.")
            return
        summary, is_own_turn = picture.log.recap.sentence, view.turn == view.seat
        if summary and is_own_turn and self._summed_up != (view.round, view.turn):
            self._summed_up = view.round, view.turn
            self.say(f"Since your last move: {summary}")
        if view.ask in (Ask.WORK, Ask.TRADE, Ask.DEFEND):
            self.say(describe.hand(view))
        for lesson in picture.lessons:
            self.say(lesson)
        if offering := isinstance(decision.proposal, Offer):  # its last step says it all
            steps = steps[-1:]
        question = " ".join(step.text for step in steps)
        if timer := picture.about.rules.timer:
            question += f" You have {timer:g} seconds."
        self.say(question)
        for detail in [step.detail for step in steps if step.detail]:
            self.say(detail)
        keys = steps[0].keys
        how = f"Enter to {'offer it' if offering else keys[0][1]}."
        has_choices = len([key for key, _ in keys if key != "m" or view.ask is not Ask.TRADE]) > 1
        kind = view.ask, bool(view.excess)
        # Once is enough, read aloud.
        if (has_choices and kind not in self._examples_given) or decision.asked_to_trade:
            self._examples_given.add(kind)
            how += f" Or like: {self._examples(view)}"
        self.say(how)
        if view.ask is Ask.MOVE_IN and self._will_stay:  # a script is asked even so
            self._will_stay = False
            self.keyboard.put_first("no")

    def _examples(self, view: View) -> str:
        return describe.examples(view, self.names)

    # ---- Words into commands

    def needs_player(self) -> bool:
        return self.picture.decision is not None

    def is_early(self, verb: str) -> bool:
        answers = ("", "ok", "call", "hint", "i", "odds", "use", "undo", "u", *parser.VERBS)
        return verb in answers and not self.needs_player()

    async def command(self, verb: str, rest: str) -> None:
        controller, picture = self._controller, self.picture
        if self._unconfirmed:
            self._confirm(self._unconfirmed, f"{verb} {rest}".strip())
        elif reply := self._look_up(verb, rest):
            self.say(reply)
        elif verb in _WAYS_OUT and not controller.coached:
            self._leave(_WAYS_OUT[verb])
        elif verb in ("undo", "u"):
            controller.take_back()
        elif verb in ("mute", "unmute"):
            self._mute(verb, Phrase(rest))
        elif verb == "trade" and self.audience.skips_steps and not picture.at_work:
            controller.trade()
        elif verb == "standin" and picture.may_vote:
            controller.vote_for_stand_in()
        elif verb == "claim":
            await controller.claim()
        elif _NEXT.get(verb) in picture.may_go_on_to:
            self.after = _NEXT[verb]
        elif verb in ("hint", "i") and not (picture.decision or picture.ending):
            self.say(await controller.hint())
        elif picture.decision:
            await self._answer(picture.decision, verb, rest)
        else:
            self.say("Type rematch or quit." if picture.ending else _waiting(picture))

    async def _answer(self, decision: Decision, verb: str, rest: str) -> None:
        controller, view = self._controller, self.picture.view
        if self.picture.behind_curtain and (verb or rest) and self.audience.confirms:
            self.say(f"Only Enter shows {self.names[decision.seat]}'s hand.")
        elif self.picture.behind_curtain:
            controller.press("enter")
        elif verb in ("hint", "i"):
            self.say(await controller.hint())
        elif verb == "use" and not rest:
            await controller.take_hint()
            self._ask(self.picture.decision or decision)
        elif verb == "status":
            self._ask(decision)
        elif verb == "odds":
            action = parser.parse(f"attack {rest}", view, self.names)
            assert isinstance(action, Attack)
            if action not in view.attacks():
                raise RefusedError("You cannot make that attack.")
            self.say(overview.odds(view, action))
        elif decision.proposal and not (verb or rest):
            self._will_stay = False
            controller.play(decision.proposal)
        else:
            line = f"{verb} {rest}"
            if stays := verb == "attack" and _STAY.search(line):
                line = _STAY.sub("", line)
            controller.play(parser.parse(line, view, self.names, self.audience.adviser), not stays)
            self._will_stay = bool(stays)

    def _leave(self, way: LeaveOption) -> None:
        if self.audience.confirms and way in self.picture.ways_out:
            self._unconfirmed = way
            self.say(f"{way.value}? Type yes, or anything else to keep playing.")
        else:
            self.after = self._controller.leave(way)

    def _confirm(self, way: LeaveOption, answer: str) -> None:
        if self.keyboard.pasted:  # typed before the question could be read
            return
        self._unconfirmed = None
        if answer in ("yes", "y"):
            self.after = self._controller.leave(way)
        else:
            self.say("You keep playing.")

    def _mute(self, verb: str, phrase: Phrase) -> None:
        view = self.picture.view
        if view.seat == NOBODY:
            raise RefusedError("Only a player whose hand is showing gets offers.")
        offering = view.ask is Ask.TRADE and view.turn != view.seat and not phrase.left
        rival = view.turn if offering else parser.rival_named(phrase, view, self.names)
        phrase.finish()
        self.say(f"{self.names[rival]}'s offers are {verb}d.")
        if verb == "mute":
            self._controller.mute(rival)
        else:
            self._controller.unmute([rival])

    def _look_up(self, verb: str, rest: str) -> str:
        view = self.picture.view
        if verb in ("help", "?"):
            now = f"\nNow, something like: {self._examples(view)}" if self.picture.question else ""
            return _HELP + now
        if verb in overview.SECTIONS:
            return rulebook.wrapped(overview.section(verb, self.picture.about, view))
        if verb == "overview":
            return rulebook.wrapped(overview.whole(self.picture.about, view))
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
        texts["habits"] = habits.page()
        return rulebook.wrapped(texts.get(verb, ""))
