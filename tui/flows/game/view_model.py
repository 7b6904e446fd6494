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
    tokens: tuple[int, int, int]  # how many of each kind the move would spend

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
    # Empty behind the curtain. With keys, the prompt at hand; with words, all that Enter answers.
    steps: tuple[Question, ...]
    proposal: Action | None  # with words: what Enter does
    asked_to_trade: bool  # the player asked for this step to stop, so that they could trade
    seconds_left: int | None


class GameOver(NamedTuple):
    """How a game ended, and what can come next."""

    verdict: str  # a sentence that says who won
    missed_by: str  # a sentence, if someone was away
    rematch_host: str  # who has opened a rematch, if anyone has
    wins: Wins  # over this run of rematches; empty unless this game was a rematch
    hands_open: bool  # another player has the end too, so the game can be reviewed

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
    sync: tuple[int, int] | None  # how many players agree with us, of how many; None if local
    cursor: int | None  # the square that the player is looking at
    log: Log
    notices: tuple[str, ...]  # all so far; they are for this player alone
    lessons: tuple[str, ...]  # what the tutorial has to say
    bell_count: int  # how often it has become our move after a wait; the bell rings when it grows

    decision: Decision | None
    skipping: str | None  # why a step is running by itself; empty if that is a secret
    waiting: str  # what the game waits for, when the decision is not ours
    outlook: str  # meanwhile, what the hand could do
    stuck: bool  # the game is held up by someone who is away
    ending: GameOver | None

    will_trade: bool | None  # at the next Worker phase; None with no colony to trade for
    has_muted: bool
    may_vote: bool  # for a bot to stand in for an absent player
    may_claim: bool  # the awaited member has missed their deadline
    has_hints: bool
    may_take_back: bool
    leave_options: tuple[
        LeaveOption, ...
    ]  # empty if the player has nothing at stake, and may simply go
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
        """Return a copy with no news in it, for a front end to compare its first model with."""
        return self._replace(
            log=Log(), notices=(), bell_count=0, decision=None, stuck=False, ending=None
        )

    def is_new_decision(self, earlier: "GameViewModel") -> bool:
        """Whether there is a decision that `earlier` did not show, or its curtain has lifted."""
        if self.decision is None:
            return False
        if earlier.decision is None or earlier.decision.id != self.decision.id:
            return True
        return earlier.behind_curtain != self.behind_curtain
