"""A game in plain mode: it turns typed lines into commands for the controller."""

import asyncio
import re

from anthill.actions import Action, Ask, Attack
from anthill.view import NOBODY
from net.errors import AnthillError, RefusedError
from tui.flows.background import run_in_background
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, Decision, GameViewModel, LeaveOption
from tui.plain.announcer import Announcer, describe_wait
from tui.plain.console import Console
from tui.plain.lookups import look_up
from tui.plain.parser import MOVE_VERBS, parse_move, take_rival
from tui.plain.phrase import Phrase
from tui.plain.seated import PlainTable
from tui.text import overview

_LEAVE_VERBS = {
    "bot": LeaveOption.HAND_TO_BOT,
    "concede": LeaveOption.CONCEDE,
    "call": LeaveOption.CALL,
}
_NEXT_STEP_VERBS = {
    "copy": AfterTable.COPY,
    "review": AfterTable.REVIEW,
    "rematch": AfterTable.REMATCH,
    "next": AfterTable.NEXT_GAME,
}
_HINT_VERBS = ("hint", "i")
_UNDO_VERBS = ("undo", "u")
# When input is piped from a script, a line that starts with one of these verbs is held back until
# the player has a decision to make.
_DECISION_VERBS = ("", "ok", "call", "odds", "use", *_HINT_VERBS, *_UNDO_VERBS, *MOVE_VERBS)
_STAY_PUT = re.compile(r"(?i)(\band )?\bstay( put)?\b")


class PlainGame(PlainTable):
    """Plays or watches one game. `is_returning` means that the player is back from its review."""

    verbs_without_arguments = (*_LEAVE_VERBS, *_NEXT_STEP_VERBS, *_UNDO_VERBS, "standin", "claim")

    def __init__(self, controller: GameController, console: Console, is_returning: bool) -> None:
        super().__init__(controller, console)
        self._controller = controller
        self._is_returning = is_returning
        self._announcer = Announcer(controller, console)
        self._awaiting_confirmation: LeaveOption | None = None
        self._will_stay_put = False  # the last move was an attack that ended with "stay"
        self._explanation: asyncio.Task[None] | None = None

    @property
    def _view_model(self) -> GameViewModel:
        return self._controller.view_model

    async def run(self) -> AfterTable | None:
        # Skip the recap of earlier rounds in the tutorial, where the player did not play them, and
        # on return from the review, when the player has already seen them.
        self._announcer.introduce(with_recap=not (self._controller.coached or self._is_returning))
        try:
            return await super().run()
        finally:
            if self._explanation:
                self._explanation.cancel()

    def announce_changes(self) -> None:
        before = self._announcer.announced
        self._announcer.announce_changes()
        now = self._view_model
        if now.is_new_decision(before):
            self._stay_put_if_told()
        if now.ending and not before.ending:
            self._on_game_over()
        if self._controller.stopped:
            self._next_step = AfterTable.QUIT

    def _stay_put_if_told(self) -> None:
        """Answer "no" to moving in to the captured square, if a script typed "attack c4 stay".

        A person who typed that is not asked the question at all.
        """
        view_model = self._view_model
        is_asked = view_model.question is not None and view_model.view.ask is Ask.MOVE_IN
        if is_asked and self._will_stay_put and not self._audience.skips_steps:
            self._keyboard.put_first("no")

    def _on_game_over(self) -> None:
        if self._announcer.leaves_at_end:
            self._next_step = AfterTable.QUIT
        elif not (self._is_returning or self._controller.coached):
            self._explanation = asyncio.create_task(self._explain_result())

    async def _explain_result(self) -> None:
        """Analyse the finished game, and say in a few sentences why it was won or lost."""
        try:
            review = await self._controller.open_review()
        except AnthillError as error:
            self._say(str(error))
            return
        await run_in_background(review.analyse())
        is_own_review = review.seat == self._view_model.view.seat
        self._say("\n".join([*review.verdict_lines(is_own_review), *review.totals_lines()]))

    def needs_player(self) -> bool:
        return self._view_model.decision is not None

    def is_too_early_for(self, verb: str) -> bool:
        return verb in _DECISION_VERBS and not self.needs_player()

    async def handle_command(self, verb: str, rest: str) -> None:
        controller = self._controller
        view_model = self._view_model
        if self._awaiting_confirmation:
            self._confirm_leaving(self._awaiting_confirmation, f"{verb} {rest}".strip())
            return
        information = look_up(verb, rest, view_model)
        if information:
            self._say(information)
        elif verb in _LEAVE_VERBS and not controller.coached:
            self._leave(_LEAVE_VERBS[verb])
        elif verb in _UNDO_VERBS:
            controller.take_back()
        elif verb in ("mute", "unmute"):
            self._set_muted(rest, muted=verb == "mute")
        elif verb == "trade" and self._audience.skips_steps and not view_model.in_worker_phase:
            controller.trade()
        elif verb == "standin" and view_model.may_vote:
            controller.vote_for_stand_in()
        elif verb == "claim":
            await controller.claim()
        elif _NEXT_STEP_VERBS.get(verb) in view_model.next_options:
            self._next_step = _NEXT_STEP_VERBS[verb]
        elif verb == "next" and not view_model.decision:
            self._say("No other game is waiting for your move.")
        elif view_model.decision and view_model.behind_curtain:
            self._lift_curtain(view_model.decision, typed_text=bool(verb or rest))
        elif view_model.decision:
            await self._answer(view_model.decision, verb, rest)
        elif AfterTable.DUEL in view_model.next_options:
            self._answer_duel_offer(verb)
        elif view_model.ending:
            self._say("Type rematch or quit.")
        elif verb in _HINT_VERBS:
            self._say(await controller.hint())
        else:
            self._say(describe_wait(view_model))

    def _answer_duel_offer(self, verb: str) -> None:
        """Accept or decline the duel that the tutorial offers at its end, or repeat the offer."""
        if verb in ("", "yes", "y", "duel", "play"):
            self._next_step = AfterTable.DUEL
        elif verb in ("no", "n"):
            self._next_step = AfterTable.QUIT
        else:
            self._say(" ".join(self._view_model.lessons))

    # ---- At a decision

    def _lift_curtain(self, decision: Decision, typed_text: bool) -> None:
        """Show the next player's hand, unless the line may have been meant for the last player."""
        if typed_text and self._audience.confirms:
            self._say(f"Press Enter alone to show {self._view_model.names[decision.seat]}'s hand.")
        else:
            self._controller.press("enter")

    async def _answer(self, decision: Decision, verb: str, rest: str) -> None:
        if verb in _HINT_VERBS:
            self._say(await self._controller.hint())
        elif verb == "use" and not rest:
            await self._controller.take_hint()
            self._announcer.ask(self._view_model.decision or decision)
        elif verb == "status":
            self._announcer.ask(decision)
        elif verb == "odds":
            self._say_odds(rest)
        elif decision.proposal and not verb and not rest:
            self._play(decision.proposal, stay_put=False)
        else:
            self._play_typed_move(verb, rest)

    def _say_odds(self, typed_attack: str) -> None:
        view = self._view_model.view
        attack = parse_move(f"attack {typed_attack}", view, self._view_model.names)
        assert isinstance(attack, Attack)
        if attack not in view.attacks():
            raise RefusedError("You cannot make that attack.")
        self._say(overview.describe_odds(view, attack))

    def _play_typed_move(self, verb: str, rest: str) -> None:
        view_model = self._view_model
        line = f"{verb} {rest}"
        stay_put = verb == "attack" and _STAY_PUT.search(line) is not None
        if stay_put:
            line = _STAY_PUT.sub("", line)
        action = parse_move(line, view_model.view, view_model.names, self._audience.adviser)
        self._play(action, stay_put)

    def _play(self, action: Action, stay_put: bool) -> None:
        self._controller.play(action, not stay_put)
        self._will_stay_put = stay_put

    # ---- At any time

    def _leave(self, option: LeaveOption) -> None:
        if self._audience.confirms and option in self._view_model.leave_options:
            self._awaiting_confirmation = option
            self._say(f"{option.value}? Type yes, or anything else to keep playing.")
        else:
            self._next_step = self._controller.leave(option)

    def _confirm_leaving(self, option: LeaveOption, answer: str) -> None:
        if self._keyboard.last_was_pasted:  # a pasted line cannot be an answer to the question
            return
        self._awaiting_confirmation = None
        if answer in ("yes", "y"):
            self._next_step = self._controller.leave(option)
        else:
            self._say("You keep playing.")

    def _set_muted(self, typed_rival: str, muted: bool) -> None:
        """Mute or unmute the named rival. With no name, it is the one who is making an offer."""
        view = self._view_model.view
        names = self._view_model.names
        if view.seat == NOBODY:
            raise RefusedError("You can mute offers only while your own hand is showing.")
        rival_is_offering = view.ask is Ask.TRADE and view.turn != view.seat
        if rival_is_offering and not typed_rival:
            rival = view.turn
        else:
            phrase = Phrase(typed_rival)
            rival = take_rival(phrase, view, names)
            phrase.finish()
        if muted:
            self._say(f"{names[rival]}'s offers are muted.")
            self._controller.mute(rival)
        else:
            self._say(f"{names[rival]}'s offers are unmuted.")
            self._controller.unmute([rival])
