"""Prints a game as it goes on: its log, its questions and its end.

When several people share a keyboard, the *curtain* hides each hand until its owner presses Enter.
"""

from anthill.actions import Ask, Offer
from anthill.view import NOBODY
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, Decision, GameOver, GameViewModel
from tui.plain.console import Console
from tui.plain.describe import describe_board, describe_hand
from tui.plain.examples import example_commands
from tui.text.lobby import score_line

_CURTAIN = "\n" * 40  # scrolls the last player's hand out of sight


def describe_wait(view_model: GameViewModel) -> str:
    """Say what the game is waiting for, and what the player can do about it."""
    text = view_model.waiting
    if view_model.may_vote:
        text += " Type standin to let a bot play until they return."
    if AfterTable.COPY in view_model.next_options:
        text += " Type copy to play a copy of this game against bots."
    if view_model.may_claim:
        text += " Type claim to have the club concede for them."
    return text


class Announcer:
    """Compares each of a controller's view models with the last one, and prints the difference."""

    def __init__(self, controller: GameController, console: Console) -> None:
        self._controller = controller
        self._say = console.say
        self._ring = console.ring
        # A script on a pipe leaves as soon as the game is over.
        self.leaves_at_end = console.audience.types_ahead
        self.announced = controller.view_model.blank()  # the last view model that was printed
        self._last_turn_summed_up = (0, 0)  # a round and a seat
        # The kinds of decision for which example commands have been printed. Each is what was
        # asked, and whether the player had to discard.
        self._examples_given: set[tuple[Ask | None, bool]] = set()

    def introduce(self, with_recap: bool) -> None:
        """Name the game and the player, and describe the board."""
        view_model = self._controller.view_model
        view = view_model.view
        if view.seat == NOBODY:
            identity = "Hands are hidden"
        else:
            identity = f"You are {view_model.names[view.seat]}"
        game_id = view_model.about.id
        self._say(f"Game {game_id}, {view.options}. {identity}. Type help for the commands.")
        opening, recap = self._controller.introduction
        lines = list(opening)
        if with_recap:
            lines += recap
        lines.append(describe_board(view, view_model.names))
        self._say("\n".join(lines))

    def announce_changes(self) -> None:
        """Print whatever has happened since the last call."""
        before = self.announced
        now = self._controller.view_model
        self.announced = now
        for line in now.log.since(before.log):
            self._say(line.text)
        for notice in now.notices[len(before.notices) :]:
            self._say(notice)
        if now.stuck and (not before.stuck or describe_wait(before) != describe_wait(now)):
            self._say(describe_wait(now))
        if now.bell_count > before.bell_count:
            self._ring()
        if now.decision and now.is_new_decision(before):
            self.ask(now.decision)
        was_own_turn = before.view.turn == now.view.seat
        if was_own_turn and now.view.turn != before.view.turn and now.outlook:
            self._say(now.outlook)
        if now.ending:
            self._announce_ending(now.ending, before.ending)
        if AfterTable.NEXT_GAME in now.next_options - before.next_options:
            self._say("Another game waits for your move. Type next to go to it.")

    def _announce_ending(self, ending: GameOver, before: GameOver | None) -> None:
        if before is None:
            self._announce_result(ending)
        elif ending.missed_by and ending.missed_by != before.missed_by:
            self._say(ending.missed_by.strip())
        host_before = before.rematch_host if before else ""
        if ending.rematch_host == host_before:
            return
        if ending.rematch_host:
            self._say(f"{ending.rematch_host} wants a rematch!")
        else:
            self._say(f"{host_before}'s offer is withdrawn.")

    def _announce_result(self, ending: GameOver) -> None:
        view_model = self._controller.view_model
        self._say(describe_board(view_model.view, view_model.names))
        if self.leaves_at_end:
            return
        if self._controller.coached:
            self._say(" ".join(view_model.lessons))
            return
        if ending.wins:
            self._say(score_line(ending.wins))
        self._say(f"The game is over.{ending.missed_by} Type review, rematch or quit.")

    def ask(self, decision: Decision) -> None:
        """Print a decision's question, with what the player needs in order to answer it."""
        view_model = self._controller.view_model
        view = view_model.view
        if view_model.behind_curtain:
            player = view_model.names[decision.seat]
            self._say(f"{_CURTAIN}Pass the keyboard to {player}, who presses Enter.")
            return
        self._sum_up_once_a_turn(view_model)
        if view.ask in (Ask.WORK, Ask.TRADE, Ask.DEFEND):
            self._say(describe_hand(view))
        for lesson in view_model.lessons:
            self._say(lesson)

        steps = decision.steps
        if isinstance(decision.proposal, Offer):
            steps = steps[-1:]  # an offer's last step states all of it
            enter_does = "offer it"
        else:
            _, enter_does = steps[0].keys[0]  # a step lists Enter first, as (key, description)
        question = " ".join(step.text for step in steps)
        timer = view_model.about.rules.timer
        if timer:
            question += f" You have {timer:g} seconds."
        self._say(question)
        for step in steps:
            if step.detail:
                self._say(step.detail)

        instructions = f"Enter to {enter_does}."
        keys = [key for key, _ in steps[0].keys]
        if view.ask is Ask.TRADE:
            keys.remove("m")  # the key that mutes a rival does not count as a choice of move
        # A screen reader would read the examples at every turn, so they are given once.
        kind_of_decision = (view.ask, bool(view.excess))
        is_first_choice = len(keys) > 1 and kind_of_decision not in self._examples_given
        if is_first_choice or decision.asked_to_trade:
            self._examples_given.add(kind_of_decision)
            instructions += f" Or type, for example: {example_commands(view, view_model.names)}"
        self._say(instructions)

    def _sum_up_once_a_turn(self, view_model: GameViewModel) -> None:
        view = view_model.view
        summary = view_model.log.recap.sentence
        turn = (view.round, view.turn)
        if summary and view.turn == view.seat and turn != self._last_turn_summed_up:
            self._last_turn_summed_up = turn
            self._say(f"Since your last move: {summary}")
