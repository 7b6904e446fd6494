"""A review as its reader meets it: a playback, and an analysis that fills in beside it."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from anthill.actions import Action
from anthill.interventions import Intervention
from anthill.review import course
from anthill.review.course import Chances, ReviewedTurn
from anthill.review.turning_points import TurningPoint, turning_points
from anthill.review.verdicts import Verdict, verdict
from anthill.state import State
from anthill.view import NOBODY
from net.errors import RefusedError
from net.session import Replay
from tui.flows.review.playback import Playback
from tui.prompts import prompt_for
from tui.prompts.base import Prompt
from tui.text import review as text
from tui.text import status, words
from tui.text.narration import Narrator

_MOST_MISTAKES = 3


class ReviewSession:
    def __init__(
        self, replay: Replay, voice: Callable[[Sequence[str]], Narrator] = Narrator
    ) -> None:
        self.history, self.names = replay.history, replay.history.names
        self._start = fork.after if (fork := replay.history.fork) else 0
        self.playback = Playback(replay, voice, self._start)
        self.timeline = self.playback.timeline
        winners = self.history.ending.winners if self.history.ending else ()
        # Whose decisions are judged. Among several, a loser has the most to learn.
        self.seat = min(replay.own_seats or range(len(self.names)), key=winners.__contains__)
        self.turns: list[ReviewedTurn] = []
        self.points: list[TurningPoint] = []
        self._charted, self._yard = False, list[float]()
        self._verdicts: dict[int, Verdict | None] = {}  # by position
        self._tried: set[int] = set()

    # ---- The analysis. Each part yields after a piece of work, for `in_background`

    def chart(self) -> Iterator[None]:
        if not self._charted:
            turns, setups = list[ReviewedTurn](), list[State]()
            self.turns = turns
            self.history.new_game(lambda state: setups.append(state.copy()))
            self._yard = course.yard_chances(setups[0])
            for turn in course.turns(self.history.new_game, self.timeline.actions, self._start):
                turns.append(turn)
                yield
            self.points = turning_points(turns, self.timeline, self._verdict)
            self._charted = True

    def judge(self) -> Iterator[None]:
        for position in self.decisions:
            self._verdict(position)
            yield

    def analyse(self) -> Iterator[None]:
        yield from self.chart()
        yield from self.judge()

    @property
    def progress(self) -> float:
        if not self._charted:
            return 0.4 * self.turns[-1].stop / len(self.timeline.actions) if self.turns else 0
        waiting = sum(position not in self._verdicts for position in self.decisions)
        return 1 - 0.6 * waiting / len(self.decisions) if waiting else 1

    @property
    def decisions(self) -> list[int]:
        return [n for n in range(self._start, len(self.timeline.actions)) if self._is_own(n)]

    def _is_own(self, position: int) -> bool:
        if self.timeline.asked[position] != self.seat or self.history.stood_in(position):
            return False
        return not isinstance(self.timeline.actions[position], Intervention)

    def _verdict(self, position: int) -> Verdict | None:
        if position not in self._verdicts:
            moves = self.timeline.actions[position : position + 2]
            self._verdicts[position] = verdict(self.timeline.game_at(position), *moves)
        return self._verdicts[position]

    def verdict_at(self, position: int) -> Verdict | None:
        return self._verdict(position) if self._is_own(position) else None

    @property
    def _judged(self) -> dict[int, Verdict]:
        """So far, by position."""
        return {n: found for n in self.decisions if (found := self._verdicts.get(n))}

    @property
    def mistakes(self) -> dict[int, Verdict]:
        """In a game with none, the costliest slips take their place."""
        judged = self._judged
        if any(found.is_mistake for found in judged.values()) or self.progress < 1:
            return {position: found for position, found in judged.items() if found.is_mistake}
        slips = sorted((n for n in judged if judged[n].is_slip), key=lambda n: -judged[n].loss)
        return {position: judged[position] for position in sorted(slips[:_MOST_MISTAKES])}

    @property
    def kind_of_mistake(self) -> str:
        return "slip" if any(found.is_slip for found in self.mistakes.values()) else "mistake"

    @property
    def loss(self) -> float | None:
        """Squares of the final lead that the seat's choices gave up in a round, on average."""
        rounds = {self.timeline.turns[position][0] for position in self.decisions}
        losses = [found.loss for found in self._judged.values()]
        return sum(losses) / len(rounds) if losses else None

    # ---- Reading it

    @property
    def turns_played(self) -> int:
        """How many had ended by the playback's position. A turning point counts as ended."""
        if point := self.point_here():
            return self.turns.index(point.turn) + 1
        return bisect_right(self.turns, self.playback.position, key=lambda turn: turn.stop)

    @property
    def course(self) -> list[Chances]:
        """At the start, and after each turn."""
        turns = list(self.turns)
        return [turns[0].before, *(turn.after for turn in turns)] if turns else []

    @property
    def marks(self) -> list[int]:
        """The turning points, as places in `course`."""
        return [self.turns.index(point.turn) + 1 for point in self.points]

    @property
    def rounds(self) -> tuple[int, int]:
        return self.timeline.turns[self._start][0], self.timeline.turns[-1][0]

    def chances_here(self) -> str:
        """Empty until the analysis has come this far."""
        turns, played = self.turns, self.turns_played
        if not turns or (played == len(turns) and self.playback.position > turns[-1].stop):
            return ""
        return text.chances(turns[played - 1].after if played else turns[0].before, self.names)

    def place(self) -> str:
        if point := self.point_here():
            return f"Round {point.turn.round}. After this turn: {self.chances_here()}"
        return f"Round {self.playback.view().round}. {self.chances_here()}"

    def go_to_round(self, typed: str) -> None:
        first, last = self.rounds
        if not (typed.isdecimal() and len(typed) < 9 and first <= int(typed) <= last):
            raise RefusedError(f"A round is a number from {first} to {last}.")
        self.playback.go_to_round(int(typed))

    def point_here(self) -> TurningPoint | None:
        return next((p for p in self.points if p.position == self.playback.position), None)

    def names_at(self, point: TurningPoint, names: Sequence[str] = ()) -> list[str]:
        """A move that a bot made for a player is not put down to them."""
        names = list(names or self.names)
        if point.choice and self.history.stood_in(point.position):
            names[point.choice.view.seat] = f"the bot for {names[point.choice.view.seat]}"
        return names

    def tell(self, point: TurningPoint) -> str:
        return text.turning_point(point, self.names_at(point))

    @property
    def question(self) -> str:
        ending = self.history.ending
        return "How it was won" if ending and self.seat in ending.winners else "Why it was lost"

    def answer(self, to_its_player: bool = False) -> str:
        """To `question`, in three sentences. Empty until the analysis is done."""
        if self.progress < 1 or not self.turns:
            return ""
        seat, names, first = self.seat, list(self.names), self.turns[0]
        name = names[seat] = "you" if to_its_player else names[seat]
        yard, luck = None, course.luck(self.turns, seat)
        if not self._start:
            yard = self._yard[seat] - 1 / len(names)
            luck += first.before[seat] - self._yard[seat]
        points = [p for p in self.points if not (p.choice and self.history.stood_in(p.position))]
        sentences = (
            text.fortune(yard, luck, name, len(names)),
            text.what_decided(self.turns, points, seat, names),
            text.habit_to_change(list(self._judged.values()), name, self.names),
        )
        return " ".join(sentences)

    def summary(self) -> list[str]:
        name, mistakes = self.names[self.seat], list(self.mistakes.values())
        worst = sorted(mistakes, key=lambda found: -found.points)[:_MOST_MISTAKES]
        so_far = "" if self.progress == 1 else " so far"
        clear = sum(found.is_mistake for found in mistakes)
        counted = words.count(clear, "clear mistake") if clear else "no clear mistake"
        since = self.timeline.events[self._start + 1 if self._start else 0 :]
        events = [event for each in since for event in each]
        end = self.timeline.game_at(len(self.timeline.actions)).view(NOBODY)
        start = [] if self._start or not self.turns else [self._yard, self.turns[0].steps[0].after]
        return [
            f"{status.verdict(self.history)} {name} made {counted}{so_far}.",
            *([f"# {self.question}", answer] if (answer := self.answer()) else []),
            "# Over the game",
            *([text.start(start[0], start[1], self.names)] if start else []),
            *(text.fortunes(seat, events, end, self.names) for seat in range(len(self.names))),
            *(["# Turning points"] if self.points else []),
            *map(self.tell, self.points),
            *([f"# {name}'s costliest choices"] if worst else []),
            *(f"Round {v.view.round}. {text.verdict(v, self.names)}" for v in worst),
        ]

    # ---- Playing it differently

    def try_again(self) -> Prompt:
        """At the mistake in view, or else at the first that has not been tried."""
        if not (mistakes := list(self.mistakes)):
            raise RefusedError(self.no_mistakes())
        if self.playback.position not in mistakes:
            self.playback.go_to(min(mistakes, key=self._tried.__contains__))
        return prompt_for(self.playback.view(self.seat), self.names)

    def no_mistakes(self) -> str:
        return f"No clear mistake was found{'' if self.progress == 1 else ' so far'}."

    def compare(self, move: Action) -> str:
        """A second try with the first. An illegal move raises, with the reason."""
        position = self.playback.position
        game, first = self.timeline.game_at(position), self.mistakes[position]
        game.copy().apply(move)
        self._tried.add(position)
        known = move in (first.played, first.better)
        second = first._replace(played=move) if known else verdict(game, move)
        return text.second_try(first, second, self.names)

    def check_may_play_on(self) -> None:
        view = self.playback.view()
        if view.ask is None or not view.colonies[self.seat].alive:
            raise RefusedError(f"{self.names[self.seat]}'s game is over here. Go back first.")
