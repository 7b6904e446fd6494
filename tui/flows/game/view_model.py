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
    """Of a game that is not over."""

    LATER = "Come back later: the game is saved, and waits for you"
    HAND_TO_BOT = "Hand my seat to a bot, for good"
    CONCEDE = "Concede: take my ants off the board"
    CALL = "Propose that we all stop now, and score the game"
    STAY = "Keep playing"


class Question(NamedTuple):
    """A prompt as it stands."""

    text: str
    detail: str
    keys: Keys
    help: str
    marks: Mapping[int, Mark]
    changes: Mapping[int, int]
    chosen: tuple[Card, ...]
    row: Kind | None
    tokens: tuple[int, int, int]

    @classmethod
    def of(cls, prompt: Prompt) -> Self:
        words = prompt.question(), prompt.detail(), prompt.keys(), prompt.help
        board = prompt.marks(), dict(prompt.changes())
        return cls(*words, *board, tuple(prompt.chosen), prompt.row, prompt.tokens)


class Decision(NamedTuple):
    """One that this terminal's player must take."""

    id: tuple[int, int]
    seat: int
    # Empty behind the curtain. With keys, the prompt at hand; with words, all that Enter answers.
    steps: tuple[Question, ...]
    proposal: Action | None  # with words: what Enter does
    asked_to_trade: bool  # the player had this step stop for that
    seconds_left: int | None


class GameOver(NamedTuple):
    verdict: str
    missed_by: str  # a sentence, if someone was away
    rematch_host: str
    wins: Wins  # the evening's; empty unless this game was a rematch
    hands_open: bool  # another player has the end too, so the game can be reviewed

    def in_full(self) -> str:
        offer = f" {self.rematch_host} wants a rematch!" if self.rematch_host else ""
        return self.verdict + (offer or self.missed_by)


class GameViewModel(NamedTuple):
    about: GameInfo
    view: View
    standings: tuple[SeatControl, ...]
    watchers: tuple[str, ...]
    sync: tuple[int, int] | None  # how many players agree with us, of how many; None if local
    cursor: int | None
    log: Log
    notices: tuple[str, ...]  # all so far; they are for this player alone
    lessons: tuple[str, ...]
    rings: int  # how often it has become our move after a wait

    decision: Decision | None
    skipping: str | None  # why a step is running by itself; empty if that is a secret
    waiting: str  # for what, when the decision is not ours
    outlook: str  # meanwhile, what the hand could do
    stuck: bool  # for someone who is away
    ending: GameOver | None

    will_trade: bool | None  # at the next Worker phase; None with no colony to trade for
    has_muted: bool
    may_vote: bool
    may_claim: bool  # the awaited member has missed their deadline
    has_hints: bool
    may_take_back: bool
    ways_out: tuple[LeaveOption, ...]  # empty if the player has nothing at stake, and may simply go
    may_go_on_to: frozenset[AfterTable]

    @property
    def names(self) -> tuple[str, ...]:
        return self.about.names

    @property
    def question(self) -> Question | None:
        return self.decision.steps[0] if self.decision and self.decision.steps else None

    @property
    def behind_curtain(self) -> bool:
        """On a shared keyboard no hand shows, until the player who must decide asks for theirs."""
        return self.decision is not None and not self.decision.steps

    @property
    def at_work(self) -> bool:
        return self.question is not None and self.view.ask is Ask.WORK

    def blank(self) -> "GameViewModel":
        """As if nothing had been shown yet: what a front end compares its first picture with."""
        return self._replace(
            log=Log(), notices=(), rings=0, decision=None, stuck=False, ending=None
        )

    def is_new_decision(self, earlier: "GameViewModel") -> bool:
        """Or the same one, with its curtain lifted."""
        now, before = (
            each.decision and (each.decision.id, each.behind_curtain) for each in (self, earlier)
        )
        return now is not None and now != before
