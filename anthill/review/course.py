"""Each seat's chance of winning, step by step through a game, with every hand known.

A *position* is a number, as in `anthill.timeline`: how many moves have been played.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import fsum
from statistics import fmean
from typing import NamedTuple

from anthill.actions import Action, Ask, Pass
from anthill.bots.expert import network, search
from anthill.events import Drew, Eliminated, Ended, Ending, Event, Rolled, Traded
from anthill.game import Game
from anthill.interventions import Move
from anthill.phases.event import collect_income
from anthill.state import Phase, State
from anthill.view import view_of

Chances = list[float]  # each seat's chance of winning, from 0 to 1


_NEAR_TIE_RATIO = 0.9  # a swing above this fraction of the largest counts as tied with it


class Part(Enum):
    """A part of a turn, after which the chances are worked out."""

    DRAW = auto()  # the draw as a turn begins
    TRADE = auto()
    DISCARD = auto()
    COVERED = auto()  # the draw from Covered spots
    ROLL = auto()  # the roll on the event table
    FIGHT = auto()  # an attack and its defence, a march, or the choice to make neither
    HATCH = auto()  # a meld, or the choice to play none
    RESUPPLY = auto()  # the draw that the `regroup` or `larder` house rule gives
    CONCESSION = auto()  # a seat conceded, or the players agreed to end the game
    WAITING = auto()  # the rest of the turn, in which nobody draws, rolls or chooses

    @property
    def is_luck(self) -> bool:
        """Whether this part is a draw or a roll."""
        return self in (Part.DRAW, Part.COVERED, Part.ROLL, Part.RESUPPLY)


_PARTS_BY_PHASE = {
    Phase.WORKER: Part.DISCARD,
    Phase.EVENT: Part.ROLL,
    Phase.FIGHT: Part.FIGHT,
    Phase.NEST: Part.HATCH,
    Phase.SCOUT: Part.WAITING,
}


class ChanceChange(NamedTuple):
    """One step of a turn, such as a draw or a fight, with the chances before and after it."""

    part: Part
    position: int  # the first position at which the step has happened
    events: Sequence[Event]
    before: Chances
    after: Chances

    def swing(self, seat: int) -> float:
        """Return how much this step raised a seat's chance, which is negative if it fell."""
        return self.after[seat] - self.before[seat]


@dataclass
class ReviewedTurn:
    """One seat's turn, as a series of changes in the chances."""

    round: int
    seat: int
    start: int  # the position at which it began
    before: Chances
    steps: list[ChanceChange] = field(default_factory=list)
    stop: int = 0  # the position after its last action

    @property
    def after(self) -> Chances:
        """The chances after the last step."""
        return self.steps[-1].after if self.steps else self.before

    @property
    def swings(self) -> list[float]:
        """How much the whole turn raised each seat's chance."""
        return [after - before for before, after in zip(self.before, self.after, strict=True)]

    @property
    def most_affected(self) -> int:
        """The seat whose chance moved most. The turn's own seat wins a near tie."""
        sizes = [abs(swing) for swing in self.swings]
        largest = max(sizes)
        if sizes[self.seat] > _NEAR_TIE_RATIO * largest:
            return self.seat
        return sizes.index(largest)

    def add(self, part: Part, position: int, events: Sequence[Event], after: Chances) -> None:
        """Append a step that takes the chances from where they stand to `after`."""
        self.steps.append(ChanceChange(part, position, events, before=self.after, after=after))


def chances(state: State) -> Chances:
    """Return each seat's chance of winning, in a state at the end of a phase."""
    players = len(state.colonies)
    views = [view_of(state, seat) for seat in range(players)]
    if state.phase not in (Phase.SETUP, Phase.SCOUT):
        return network.default_network().chances(views, state.phase)
    # The network was not trained on the ends of set-up and of the Scout phase. In both, a turn is
    # about to begin, so they are presented as the end of the previous seat's Nest phase. `melded`
    # is set so that the network expects no further cards from the `regroup` house rule.
    previous_seat = state.turn
    if state.phase is Phase.SETUP:
        previous_seat = (state.first - 1) % players
    views = [view._replace(turn=previous_seat, melded=True) for view in views]
    return network.default_network().chances(views, Phase.NEST)


def chances_after(game: Game, *moves: Action) -> Chances:
    """Return the chances after these moves, at the end of their phase.

    `expert` makes the remaining decisions, without trading. The game itself is not changed.
    """
    results: list[Chances] = []

    def on_phase_end(state: State) -> None:
        if not results:
            results.append(chances(state))

    trial = game.copy(on_phase_end)
    for move in moves:
        trial.apply(move)
    while not results and trial.asked is not None:
        if trial.state.ask is Ask.CALL:
            trial.apply(Pass())
        else:
            scorer = search.MoveScorer(trial.view(trial.asked), network.default_network())
            trial.apply(search.best_move(scorer))
    if results:
        return results[0]
    return chances(trial.state)


def yard_chances(setup: State) -> Chances:
    """Return the chances from the board alone: with no cards dealt, averaged over who starts."""
    state = setup.copy()
    for colony in state.colonies:
        state.deck = sorted(state.deck + colony.hand)
        colony.hand = []
    by_first_seat = []
    for first in range(len(state.colonies)):
        state.first = first
        by_first_seat.append(chances(state))
    return [fmean(seat_chances) for seat_chances in zip(*by_first_seat, strict=True)]


def review_turns(
    new_game: Callable[[Callable[[State], None]], Game], actions: Sequence[Move], start: int = 0
) -> Iterator[ReviewedTurn]:
    """Replay a game, and yield each turn as it ends, from the position `start` on.

    `new_game` makes the game at its beginning, given a callback for its `on_phase`.
    """
    # One action can end several phases, and one phase can take several actions. So the state is
    # copied as each phase ends, and the copy's `events` show where that phase's events stop.
    phase_ends: list[State] = []
    game = new_game(lambda state: phase_ends.append(state.copy()))
    state = game.state
    previous_end = phase_ends[0]  # the end of set-up
    if start == 0:
        turn = ReviewedTurn(state.round, state.turn, start, before=chances(previous_end))
        first_draw = state.events[len(previous_end.events) :]
        turn.add(Part.DRAW, 0, first_draw, chances_after(game))
    else:
        for action in actions[:start]:
            game.advance(action)
        turn = ReviewedTurn(state.round, state.turn, start, before=chances_after(game))

    carried_events: list[Event] = []  # the events from earlier actions of the phase in progress
    for position, action in enumerate(actions[start:], start + 1):
        phase_ends.clear()
        events = game.advance(action)
        events_used = 0
        for end in phase_ends:
            phase_events = carried_events + events[events_used : len(end.events)]
            _add_phase(turn, position, phase_events, previous_end, end)
            events_used = len(end.events)
            previous_end = end
            carried_events = []

        if state.winners or (state.round, state.turn) != (turn.round, turn.seat):
            turn.stop = position
            yield turn
            turn = ReviewedTurn(state.round, state.turn, position, before=turn.after)
            turn.add(Part.DRAW, position, events[events_used:], chances_after(game))
        elif any(isinstance(event, Traded) for event in events):
            turn.add(Part.TRADE, position, events, chances_after(game))
        elif _has_concession(events[events_used:]):
            turn.add(Part.CONCESSION, position, events[events_used:], chances_after(game))
        else:
            carried_events += events[events_used:]


def _add_phase(
    turn: ReviewedTurn, position: int, events: list[Event], start: State, end: State
) -> None:
    """Add the steps of the phase that led from `start` to `end`. This may change `start`."""
    part = _PARTS_BY_PHASE[end.phase]
    if _has_concession(events):
        part = Part.CONCESSION
    elif end.phase is Phase.EVENT:
        # The income comes before the roll. If it included cards, they are a step of their own.
        roll_index = [type(event) for event in events].index(Rolled)
        income_events = events[:roll_index]
        if any(isinstance(event, Drew) and event.cards for event in income_events):
            start.phase = Phase.EVENT
            collect_income(start)
            turn.add(Part.COVERED, position, income_events, chances(start))
        events = events[roll_index:]
    elif end.phase is Phase.SCOUT:
        drew_cards = any(isinstance(event, Drew) for event in events)
        if drew_cards and not end.winners:
            part = Part.RESUPPLY
    turn.add(part, position, events, chances(end))


def _has_concession(events: Sequence[Event]) -> bool:
    """Tell whether a seat concedes in these events, or the players agree to end the game."""
    for event in events:
        if isinstance(event, Eliminated) and event.conceded:
            return True
        if isinstance(event, Ended) and event.ending is Ending.CALLED:
            return True
    return False


def total_luck(all_turns: Sequence[ReviewedTurn], seat: int) -> float:
    """Return roughly how much all the draws and dice of a game raised a seat's chance."""
    swings = []
    for turn in all_turns:
        swings += [step.swing(seat) for step in turn.steps if step.part.is_luck]
    return fsum(swings)
