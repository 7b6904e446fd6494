"""The decision that a terminal's player has to take, and how it is put to them.

Whenever the game moves on, `DecisionTracker.follow_game` enters one of four states:

waiting    The decision is somebody else's.
skipping   It is taken at this terminal, but has one answer. The table plays `skip` after a pause.
curtain    It belongs to a seat at this keyboard whose hand is not showing. So no hand shows, and
           the timer is paused, until `lift_curtain` leads to the next state.
asking     `prompt` is open. Keys lead from one prompt to the next, and at last to an action.
"""

from anthill.actions import Action, Ask, IllegalActionError, Offer
from anthill.view import NOBODY, View
from net.session import Table
from tui.flows.frontend import Coach, TableFrontend
from tui.flows.game.leaving import why_call_is_refused
from tui.flows.game.log_builder import LogBuilder
from tui.flows.game.skipping import Skip, Skipper
from tui.flows.game.view_model import Decision, Question
from tui.prompts import prompt_for
from tui.prompts.base import Prompt, square_after_arrow
from tui.prompts.fight import AttackPrompt
from tui.prompts.worker import WorkPrompt


class DecisionTracker:
    """Handles each new decision once: skips it, hides the hands, or opens its prompt."""

    def __init__(
        self,
        *,
        table: Table,
        frontend: TableFrontend,
        coach: Coach | None,
        skipper: Skipper,
        log: LogBuilder,
        seat: int,
    ) -> None:
        self._table = table
        self._audience = frontend.audience
        self._by_keys = frontend.by_keys
        self._coach = coach
        self._skipper = skipper
        self._log = log

        # The seat whose hand is showing, or NOBODY.
        self.seat = seat
        self.prompt: Prompt | None = None
        self.skip: Skip | None = None
        self.cursor: int | None = None  # the square that the player is looking at
        # How many times this terminal has had to decide after waiting for someone else.
        self.bell_count = 0
        self.must_ask_next = False  # the next decision gets a prompt, even with no choice in it

        # The prompts that one Enter answers. On the screen that is just `prompt`. In plain mode,
        # where moves are typed, it is every remaining step of the move, and `_proposal` is the
        # action that those steps lead to.
        self.steps: list[Prompt] = []
        self._proposal: Action | None = None
        self._decision_id: tuple[int, int] | None = None
        self._asked_to_trade = False
        self._has_waited = True

    @property
    def view(self) -> View:
        """The game as the seat whose hand shows may see it."""
        return self._table.game.views[self.seat]

    @property
    def skip_reason(self) -> str:
        """Why a step is being skipped. It is empty on a shared keyboard, to hide the hand."""
        if self.skip is None or len(self._table.game.my_seats) != 1:
            return ""
        return self.skip.why

    def describe(self) -> Decision | None:
        """Return a frozen description of this terminal's decision, or None if it has none."""
        game = self._table.game
        if game.deciding is None:
            return None
        return Decision(
            id=game.decision_id,
            seat=game.deciding,
            steps=tuple(self._question_for(step) for step in self.steps),
            proposal=self._proposal,
            asked_to_trade=self._asked_to_trade,
            seconds_left=game.seconds_left,
        )

    def _question_for(self, prompt: Prompt) -> Question:
        question = Question.from_prompt(prompt)
        if self._by_keys:
            return question
        text, detail = prompt.in_full()
        return question._replace(text=text, detail=detail)

    def follow_game(self) -> None:
        """Skip or ask the game's current decision, unless it has been handled already."""
        game = self._table.game
        decision_id = None if game.deciding is None else game.decision_id
        if self.skip:
            # While a skipped step waits to be played, the table reports `deciding` as None.
            is_unchanged = game.deciding is None and game.decision_id == self._decision_id
        else:
            is_unchanged = decision_id == self._decision_id
        if is_unchanged:
            return

        self._decision_id = decision_id
        self.prompt = None
        self.skip = None
        self.cursor = None
        self.steps = []
        self._proposal = None
        if game.deciding is None:
            self._has_waited = True
        else:
            self._handle_new_decision(game.views[game.deciding])

    def lift_curtain(self) -> None:
        """Show the hand of the seat that must decide, and restart its timer."""
        deciding = self._table.game.deciding
        assert deciding is not None
        self.seat = deciding
        self._table.restart_decision()
        self._open_prompt()

    def show(self, prompt: Prompt) -> None:
        """Make this the open prompt."""
        self.prompt = prompt
        self.cursor = prompt.cursor
        if self._by_keys:
            self.steps = [prompt]
        else:
            self.steps, self._proposal = prompt.confirm_all_steps()

    def move_cursor(self, across: int, up: int) -> None:
        """Move the cursor, which starts on the largest stack."""
        start = self.cursor
        if start is None:
            view = self.view
            owner = view.turn if view.seat == NOBODY else view.seat
            start = max(view.squares(owner), key=lambda held: view.ants[held], default=0)
        square = square_after_arrow(start, across, up)
        if self.prompt:
            if square == self.cursor:
                raise IllegalActionError("That is the edge of the board.")
            self.prompt.point(square)
        self.cursor = square

    def _handle_new_decision(self, view: View) -> None:
        """Skip a new decision, open its prompt, or draw the curtain if its seat is not showing."""
        self._withdraw_hopeless_call(view.seat)
        if self._coached_trade(view) is not None:
            self._skipper.trading.add(view.seat)
        if self._audience.skips_steps and not self.must_ask_next:
            self.skip = self._skipper.skip(view)
        self.must_ask_next = False
        if self.skip:
            self._log.remark(self.skip_reason)
            self._table.play_soon(self.skip.action)
            return

        if self._has_waited:
            self.bell_count += 1
            self._has_waited = False
        if view.seat == self.seat:
            self._open_prompt()
        else:
            self.seat = NOBODY
            self._table.pause_timer()

    def _withdraw_hopeless_call(self, seat: int) -> None:
        """Drop a planned proposal to stop the game, if a bot now plays for an absent player."""
        if seat not in self._skipper.calling:
            return
        refusal = why_call_is_refused(self._table, self._audience)
        if refusal:
            self._skipper.calling.remove(seat)
            self._log.notice(refusal)

    def _open_prompt(self) -> None:
        view = self.view
        prompt = prompt_for(view, self._table.game.names, self._audience.adviser)
        if isinstance(prompt, AttackPrompt) and view.ask is Ask.PRESS:
            prompt.moves_in = self._skipper.moving_in is not False

        can_trade = view.ask is Ask.WORK and view.offers_left > 0
        self._asked_to_trade = can_trade and view.seat in self._skipper.trading
        if self._asked_to_trade:
            self._skipper.trading.remove(view.seat)
            offer = self._coached_trade(view)
            if offer:
                prompt = prompt.take(offer)
            # In plain mode an offer is typed as one line, and not built step by step.
            elif isinstance(prompt, WorkPrompt) and view.hand and self._by_keys:
                prompt = prompt.start_trade()

        if self._coach:
            prompt = self._coach.pose_puzzle(prompt)
        self.show(prompt)

    def _coached_trade(self, view: View) -> Offer | None:
        """Return the offer that the coach wants to propose now, if any."""
        if self._coach is None or not self._audience.skips_steps:
            return None
        return self._coach.trade_to_propose(view)
