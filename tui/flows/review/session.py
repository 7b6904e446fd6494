"""The review of a finished game, which the screen and plain mode share.

A review judges the choices of one seat, `seat`. A *position* is a number of actions played. A
*turning point* is a turn that greatly changed the chances of winning.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import chain

from anthill.actions import Action
from anthill.review import course
from anthill.review.analysis import GameAnalysis
from anthill.review.course import Chances
from anthill.review.turning_points import TurningPoint
from anthill.review.verdicts import Verdict, verdict
from anthill.view import NOBODY
from net.errors import RefusedError
from net.session import Replay
from tui.flows.review.playback import Playback
from tui.prompts import prompt_for
from tui.prompts.base import Prompt
from tui.text import review as text
from tui.text import status, words
from tui.text.narration import Narrator

_MAX_MISTAKES_IN_SUMMARY = 3
_MAX_ROUND_DIGITS = 8  # `int` raises at a number with thousands of digits


class ReviewSession(GameAnalysis):
    """Puts a game's analysis into words, and tracks the position that the player is looking at."""

    def __init__(
        self, replay: Replay, narrator: Callable[[Sequence[str]], Narrator] = Narrator
    ) -> None:
        self.history = replay.history
        self.names = replay.history.names
        fork = replay.history.fork
        # A game that was copied from another is reviewed only from the point at which it was
        # copied.
        start = fork.after if fork else 0
        self.playback = Playback(replay, narrator, start)
        self._retried: set[int] = set()  # the positions of mistakes that have had a second try
        super().__init__(replay.history, self.playback.timeline, start, _seat_to_judge(replay))

    # ---- The chart

    @property
    def course(self) -> list[Chances]:
        """Every seat's chance of winning, at the start and after each turn."""
        turns = list(self.turns)  # a copy, because the analysis may be adding to it
        if not turns:
            return []
        return [turns[0].before, *(turn.after for turn in turns)]

    @property
    def marks(self) -> list[int]:
        """The turning points, as indexes into `course`."""
        return [self.turns.index(point.turn) + 1 for point in self.points]

    @property
    def rounds(self) -> tuple[int, int]:
        """The first and the last round under review."""
        return self.round_at(self.start), self.round_at(len(self.timeline.actions))

    # ---- The playback's position

    @property
    def turns_played(self) -> int:
        """How many turns have ended by this position. A turning point's own turn counts."""
        point = self.turning_point_here()
        if point:
            return self.turns.index(point.turn) + 1
        return bisect_right(self.turns, self.playback.position, key=lambda turn: turn.stop)

    def turning_point_here(self) -> TurningPoint | None:
        """Return the turning point at this position, if there is one."""
        for point in self.points:
            if point.position == self.playback.position:
                return point
        return None

    def place(self) -> str:
        """Say which round this position is in, and what the chances are."""
        point = self.turning_point_here()
        if point:
            return f"Round {point.turn.round}. After this turn: {self._chances_here()}"
        return f"Round {self.playback.view().round}. {self._chances_here()}"

    def go_to_round(self, typed: str) -> None:
        """Go to the round that the player typed. Raise RefusedError if there is no such round."""
        first, last = self.rounds
        is_number = typed.isdecimal() and len(typed) <= _MAX_ROUND_DIGITS
        if not (is_number and first <= int(typed) <= last):
            raise RefusedError(f"A round is a number from {first} to {last}.")
        self.playback.go_to_round(int(typed))

    def _chances_here(self) -> str:
        """Return the chances in words, or "" until the analysis has come this far."""
        turns = self.turns
        played = self.turns_played
        if not turns or (played == len(turns) and self.playback.position > turns[-1].stop):
            return ""
        chances = turns[played - 1].after if played else turns[0].before
        return text.describe_chances(chances, self.names)

    # ---- The findings, in words

    def names_for_point(self, point: TurningPoint) -> list[str]:
        """Return the seats' names for a turning point, crediting a bot that played for a person."""
        names = list(self.names)
        if point.choice and self.history.stood_in(point.position):
            seat = point.choice.view.seat
            names[seat] = f"the bot for {names[seat]}"
        return names

    def tell(self, point: TurningPoint) -> str:
        """Describe a turning point."""
        return text.describe_turning_point(point, self.names_for_point(point))

    @property
    def kind_of_mistake(self) -> str:
        """The word for the items of `mistakes`: "slip" if any is only a slip, or else "mistake"."""
        has_slips = any(found.is_slip for found in self.mistakes.values())
        return "slip" if has_slips else "mistake"

    @property
    def question(self) -> str:
        """The heading over `answer`."""
        ending = self.history.ending
        if ending and self.seat in ending.winners:
            return "How it was won"
        return "Why it was lost"

    def answer(self, to_its_player: bool = False) -> str:
        """Say in three sentences why the seat won or lost. It is "" until the analysis is done."""
        if self.progress < 1 or not self.turns:
            return ""
        seat = self.seat
        names = list(self.names)
        if to_its_player:
            names[seat] = "you"

        luck = course.total_luck(self.turns, seat)
        # How much the starting board (the yard) favoured the seat. It stays None for a copied game,
        # whose review does not begin at the starting board.
        yard_advantage = None
        if self.start == 0:
            yard_advantage = self.yard_chances[seat] - 1 / len(names)
            luck += self.turns[0].before[seat] - self.yard_chances[seat]
        points = [
            point
            for point in self.points
            if not (point.choice and self.history.stood_in(point.position))
        ]
        sentences = (
            text.describe_luck(yard_advantage, luck, names[seat], len(names)),
            text.describe_deciding_turn(self.turns, points, seat, names),
            text.habit_to_change(list(self.verdicts.values()), names[seat], self.names),
        )
        return " ".join(sentences)

    def summary(self) -> list[str]:
        """Return the whole review as paragraphs. One that starts with "# " is a heading."""
        name = self.names[self.seat]
        mistakes = list(self.mistakes.values())
        clear_count = sum(found.is_mistake for found in mistakes)
        counted = words.count(clear_count, "clear mistake") if clear_count else "no clear mistake"
        paragraphs = [
            f"{status.describe_ending(self.history)} {name} made {counted}{self._so_far()}."
        ]

        answer = self.answer()
        if answer:
            paragraphs += [f"# {self.question}", answer]
        paragraphs += ["# Over the game", *self._describe_fortunes()]
        if self.points:
            paragraphs.append("# Turning points")
            paragraphs += [self.tell(point) for point in self.points]
        if mistakes:
            paragraphs.append(f"# {name}'s costliest choices")
            mistakes.sort(key=lambda found: found.points, reverse=True)
            for found in mistakes[:_MAX_MISTAKES_IN_SUMMARY]:
                paragraphs.append(
                    f"Round {found.view.round}. {text.describe_verdict(found, self.names)}"
                )
        return paragraphs

    def no_mistakes(self) -> str:
        """Say that there is no mistake to show."""
        return f"No clear mistake was found{self._so_far()}."

    def _so_far(self) -> str:
        return "" if self.progress == 1 else " so far"

    def _describe_fortunes(self) -> list[str]:
        """Return a paragraph on the chances at the start, and one on what each seat was dealt."""
        paragraphs = []
        if self.start == 0 and self.turns:
            after_first_draw = self.turns[0].steps[0].after
            paragraphs.append(text.describe_start(self.yard_chances, after_first_draw, self.names))
        # The events at a position are those that led to it, so a copied game's own events begin one
        # position after `start`.
        first_position = self.start + 1 if self.start else 0
        events = list(chain.from_iterable(self.timeline.events[first_position:]))
        end = self.timeline.game_at(len(self.timeline.actions)).view(NOBODY)
        for seat in range(len(self.names)):
            paragraphs.append(text.describe_totals(seat, events, end, self.names))
        return paragraphs

    # ---- Playing it differently

    def try_again(self) -> Prompt:
        """Return a prompt for retrying the mistake at this position.

        If there is none here, first go to the first mistake not yet retried, or else the very
        first.
        """
        mistakes = list(self.mistakes)
        if not mistakes:
            raise RefusedError(self.no_mistakes())
        if self.playback.position not in mistakes:
            untried = [position for position in mistakes if position not in self._retried]
            self.playback.go_to(untried[0] if untried else mistakes[0])
        return prompt_for(self.playback.view(self.seat), self.names)

    def compare(self, move: Action) -> str:
        """Say how a second try compares with the first. An illegal move raises, with the reason."""
        position = self.playback.position
        game = self.timeline.game_at(position)
        first_try = self.mistakes[position]
        game.copy().apply(move)  # only to check that it is legal
        self._retried.add(position)
        second_try: Verdict | None
        if move in (first_try.played, first_try.better):
            second_try = first_try._replace(played=move)
        else:
            second_try = verdict(game, move)
        return text.describe_second_try(first_try, second_try, self.names)

    def check_may_play_on(self) -> None:
        """Raise RefusedError if the seat could not play on from this position."""
        view = self.playback.view()
        if view.ask is None or not view.colonies[self.seat].alive:
            raise RefusedError(f"{self.names[self.seat]}'s game is over here. Go back first.")


def _seat_to_judge(replay: Replay) -> int:
    """Pick the seat to review: one of the player's own if any, and a loser rather than a winner."""
    history = replay.history
    seats = replay.own_seats or range(len(history.names))
    winners = history.ending.winners if history.ending else ()
    losers = [seat for seat in seats if seat not in winners]
    return losers[0] if losers else seats[0]
