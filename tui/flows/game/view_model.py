"""A game at one moment, as one seat may see it. Front ends draw this, and know nothing else."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple, Self

from anthill.actions import Action, Ask
from anthill.cards import Card, Kind
from anthill.view import View
from net.session import SeatControl, Wins
from tui.prompts.base import Keys, Mark, Prompt
from tui.text.narration import Log
from tui.text.overview import GameInfo


class AfterTable(Enum):
    """What the player chose on leaving a table."""

    QUIT = auto()
    REMATCH = auto()
    COPY = auto()
    REVIEW = auto()
    DUEL = auto()  # after the tutorial: a real game against a bot
    NEXT_GAME = auto()  # at a club: another game that waits for the member's move


class LeaveOption(Enum):
    """A way of leaving a game that is not over. Its value is the label that the player sees."""

    LATER = "Come back later: the game is saved, and waits for you"
    HAND_TO_BOT = "Hand my seat to a bot, for good"
    CONCEDE = "Concede: take my ants off the board"
    CALL = "Propose that we all stop now, and score the game"
    STAY = "Keep playing"


class Question(NamedTuple):
    """A frozen copy of what a prompt shows."""

    text: str
    detail: str
    keys: Keys
    help: str
    marks: Mapping[int, Mark]  # how each square is highlighted
    changes: Mapping[int, int]  # the ants that each square would gain or lose
    chosen: tuple[Card, ...]  # the cards that are marked in the hand
    row: Kind | None  # the row of the hand that a digit picks from
    # The Food, Dig and Breed tokens that the move would spend.
    tokens: tuple[int, int, int]

    @classmethod
    def from_prompt(cls, prompt: Prompt) -> Self:
        return cls(
            text=prompt.question(),
            detail=prompt.detail(),
            keys=prompt.keys(),
            help=prompt.help,
            marks=prompt.marks(),
            changes=dict(prompt.changes()),
            chosen=tuple(prompt.chosen),
            row=prompt.row,
            tokens=prompt.tokens,
        )


class Decision(NamedTuple):
    """A decision that this terminal's player must take."""

    id: tuple[int, int]
    seat: int
    # The prompts that one Enter answers: the open one on the screen, or all of the move's remaining
    # steps in plain mode. It is empty while hands are hidden (see `GameViewModel.behind_curtain`).
    steps: tuple[Question, ...]
    # In plain mode, the action that Enter plays. It is None on the screen.
    proposal: Action | None
    asked_to_trade: bool  # the player asked for this step to stop, so that they could trade
    seconds_left: int | None


class GameOver(NamedTuple):
    """How a game ended, and what can come next."""

    verdict: str  # a sentence that says who won
    # A sentence that names the players who were away when the game ended, or "".
    missed_by: str
    rematch_host: str  # who has opened a rematch, if anyone has
    # Each player's wins in this series of games. It is empty unless this game was a rematch.
    wins: Wins
    # Whether every hand may be shown, as in a review. That is safe once the game has ended for
    # another player too.
    hands_open: bool

    def in_full(self) -> str:
        """Return the verdict, followed by any offer of a rematch, or else by who missed the end."""
        if self.rematch_host:
            return f"{self.verdict} {self.rematch_host} wants a rematch!"
        return self.verdict + self.missed_by


class GameViewModel(NamedTuple):
    """Everything that a front end shows of a game at one moment. It never changes once made."""

    about: GameInfo
    view: View
    seat_controls: tuple[SeatControl, ...]  # who is playing each seat just now
    watchers: tuple[str, ...]
    # How many players' game hashes match this process's, and how many players there are. It is None
    # in a local game.
    sync: tuple[int, int] | None
    cursor: int | None  # the square that the player is looking at
    log: Log
    # Every message so far that is for this player alone, and so is not in the log.
    notices: tuple[str, ...]
    lessons: tuple[str, ...]  # what the tutorial has to say
    # How many times this player has had to decide after a wait. The bell rings when it grows.
    bell_count: int

    decision: Decision | None
    # Why a step is being skipped: "" if the reason is secret, and None if no step is being skipped.
    skipping: str | None
    # What the game is waiting for, when this player has nothing to decide.
    waiting: str
    # What the player's hand could do, shown while they wait.
    outlook: str
    stuck: bool  # the game is held up by someone who is away
    ending: GameOver | None

    # Whether the player has asked to trade at their next Worker phase. It is None if they have no
    # colony to trade for.
    will_trade: bool | None
    has_muted: bool
    # Whether the player may vote for a bot to play for an absent player.
    may_vote: bool
    # Whether the player may have the club concede for a member who has missed their deadline.
    may_claim: bool
    has_hints: bool
    may_take_back: bool
    # The ways to leave. It is empty if the player has nothing at stake, and may simply go.
    leave_options: tuple[LeaveOption, ...]
    next_options: frozenset[AfterTable]

    @property
    def names(self) -> tuple[str, ...]:
        return self.about.names

    @property
    def question(self) -> Question | None:
        """The prompt that is open, if there is one."""
        if self.decision is None or not self.decision.steps:
            return None
        return self.decision.steps[0]

    @property
    def behind_curtain(self) -> bool:
        """Whether all hands are hidden until a shared keyboard reaches the player who decides."""
        return self.decision is not None and not self.decision.steps

    @property
    def in_worker_phase(self) -> bool:
        """Whether a prompt is open in the player's Worker phase, where trades are offered."""
        return self.question is not None and self.view.ask is Ask.WORK

    def blank(self) -> "GameViewModel":
        """Return a copy with no log, notices, decision or ending.

        A front end that shows what changed between view models compares its first one with this.
        """
        return self._replace(
            log=Log(),
            notices=(),
            bell_count=0,
            decision=None,
            stuck=False,
            ending=None,
            next_options=frozenset(),
        )

    def is_new_decision(self, earlier: "GameViewModel") -> bool:
        """Whether there is a decision that `earlier` did not show, or its curtain has lifted."""
        if self.decision is None:
            return False
        if earlier.decision is None or earlier.decision.id != self.decision.id:
            return True
        return earlier.behind_curtain != self.behind_curtain
