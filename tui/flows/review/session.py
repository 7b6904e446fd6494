"""The review of a finished game, which the screen and plain mode share.

A review judges the choices of one seat, `seat`. A *position* is a number of actions played. A
*turning point* is a turn that greatly changed the chances of winning.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from anthill.actions import Action, Call, Concede, IllegalActionError, Offer
from anthill.review.analysis import GameAnalysis
from anthill.review.comparison import Outcome, Row, differing_rows
from anthill.review.course import Chances, Part
from anthill.review.turning_points import TurningPoint, largest_lasting_point
from anthill.review.verdicts import verdict
from anthill.view import View
from net.errors import RefusedError
from net.session import Replay
from tui.flows.review.playback import Playback
from tui.prompts import prompt_for
from tui.prompts.base import Prompt
from tui.text import review as text
from tui.text import status, words
from tui.text.narration import Narrator, narrate
from tui.text.turning_points import describe_turning_point

_MAX_ROUND_DIGITS = 8  # `int` raises at a number with thousands of digits
_MIN_SWING_TO_MENTION = 0.1


class ComparedMove(NamedTuple):
    """One of the moves of a comparison."""

    title: str  # such as "Played"
    description: str
    outcome: Outcome


class Comparison(NamedTuple):
    """A mistake beside the `expert` bot's move, and beside any second try of the player's."""

    view: View  # the position before the moves
    cost: str  # a sentence with the mistake's cost
    moves: list[ComparedMove]  # the one played, then `expert`'s, then any different second try
    rows: list[Row]
    limits: str  # what the rows take for granted, or cannot show
    second_try: str  # a sentence that judges the second try, or ""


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
        self._compared: set[int] = set()  # the positions of the mistakes whose answer was shown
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
        """How many turns have ended by this position."""
        return bisect_right(self.turns, self.playback.position, key=lambda turn: turn.stop)

    def turning_point_here(self) -> TurningPoint | None:
        """Return the turning point at this position, if there is one."""
        for point in self.points:
            if point.position == self.playback.position:
                return point
        return None

    def place(self) -> str:
        """Say which round this position is in, and what the chances are."""
        chances = self._chances_here()
        round_ = f"Round {self.playback.view().round}."
        if not chances:
            return round_
        when = "At the end" if self.playback.view().winners else "As this turn began"
        return f"{round_} {when}: {chances}."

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

    def tell(self, point: TurningPoint) -> list[str]:
        """Describe a turning point in a sentence or two, and then tell its turn as the log does."""
        narrator = Narrator(self.names)
        lines = [narrate(event, narrator).text for event in point.events]
        headline = describe_turning_point(point, self.names, self.seat)
        if self._fell_without_a_mistake(point):
            headline += " No move in that turn was a clear mistake."
        return [headline, *lines]

    def _fell_without_a_mistake(self, point: TurningPoint) -> bool:
        """Tell whether the seat's chance fell at its own choice, in a turn that was sound."""
        turn = point.turn
        is_own_choice = turn.seat == self.seat and point.is_choice
        if self.progress < 1 or not is_own_choice or turn.swings[self.seat] > 0:
            return False
        if point.step.part is Part.CONCESSION:
            return False  # that is never judged
        if point.alternative.clears_the_mover:
            return False  # the headline says so already
        return not any(turn.start <= position < turn.stop for position in self.mistakes)

    def verdict_lines(self, to_its_player: bool = False) -> list[str]:
        """Return up to three lines on the whole game. There are none until the analysis is done."""
        if self.progress < 1 or not self.turns:
            return []
        name = "you" if to_its_player else self.names[self.seat]
        possessive = "your" if to_its_player else f"{name}'s"
        losses = [totals.ants_lost_to_events for totals in self.totals]
        has_lost_most = losses[self.seat] > sorted(losses)[-2]
        luck = text.describe_luck(
            yard=self.yard_advantage,
            luck=self.luck,
            name=name,
            players=len(self.names),
            ants_lost=losses[self.seat] if has_lost_most else 0,
        )
        lines = [luck]
        point = largest_lasting_point(self.points, self.turns, self.seat)
        if point and abs(point.turn.swings[self.seat]) >= _MIN_SWING_TO_MENTION:
            turn = point.turn
            whose_turn = possessive
            if turn.seat != self.seat:
                whose_turn = f"{self.names[turn.seat]}'s"
            number = self.points.index(point) + 1
            swing = text.describe_largest_swing(number, turn, self.seat, possessive, whose_turn)
            lines.append(swing)
        tallies, last_round = self.advice
        if tallies:
            lines.append(text.describe_tally(tallies[0], name, last_round))
        return lines

    def totals_lines(self) -> list[str]:
        """Return a sentence for each colony, with its totals."""
        lines = []
        for name, totals in zip(self.names, self.totals, strict=True):
            parts = [
                f"{text.TOTALS_HEADINGS[key]} {count}" for key, count in asdict(totals).items()
            ]
            lines.append(f"{name}: {', '.join(parts)}.")
        return lines

    def summary(self) -> list[str]:
        """Return the whole review as lines, in the format of the rulebook's pages."""
        name = self.names[self.seat]
        lines = [status.describe_ending(self.history), *self.verdict_lines()[:2]]
        lines += ["", "# Each colony's game", *self.totals_lines()]
        tallies, last_round = self.advice
        if tallies and self.progress == 1:
            lines += ["", f"# Where the expert bot would have differed from {name}"]
            for tally in tallies:
                count = text.describe_tally(tally, name, last_round)
                lines.append(f"{count} {text.describe_missed_rounds(tally)}".strip())
        lines += ["", f"# {name}'s mistakes", self._list_mistakes()]
        if self.points:
            lines += ["", "# Turning points"]
        for point in self.points:
            headline, *log = self.tell(point)
            lines += [headline, *(f"  {line}" for line in log)]
        return lines

    def _list_mistakes(self) -> str:
        """Say where the mistakes are, and leave their answers to be found."""
        mistakes = [
            f"the {text.name_of_move(found.view, found.played)} in round {found.view.round}"
            for found in self.mistakes.values()
        ]
        if not mistakes:
            return self.no_mistakes()
        counted = words.count(len(mistakes), "clear mistake")
        return f"{counted}{self._so_far()}: {words.listed(mistakes)}."

    def no_mistakes(self) -> str:
        """Say that there is no mistake to show."""
        return f"No clear mistake was found{self._so_far()}."

    def _so_far(self) -> str:
        return "" if self.progress == 1 else " so far"

    # ---- Playing it differently

    def go_to_mistake(self) -> None:
        """Stay at this position if it has a mistake, or else go to the first not yet compared."""
        mistakes = list(self.mistakes)
        if not mistakes:
            raise RefusedError(self.no_mistakes())
        if self.playback.position not in mistakes:
            unseen = [position for position in mistakes if position not in self._compared]
            self.playback.go_to(unseen[0] if unseen else mistakes[0])

    def try_again(self) -> Prompt:
        """Go to a mistake, and return a prompt at which to make that decision again."""
        self.go_to_mistake()
        return prompt_for(self.playback.view(self.seat), self.names)

    def compare(self, second_try: Action | None = None) -> Comparison:
        """Set the mistake at this position beside `expert`'s move, and beside a second try.

        A second try that is illegal raises IllegalActionError, with the reason.
        """
        position = self.playback.position
        mistake = self.mistakes[position]
        moves = {"Played": mistake.played, "Expert": mistake.better}
        judgement = ""
        if second_try is not None:
            judgement = self._judge_second_try(position, second_try)
            if second_try not in moves.values():
                moves["Your try"] = second_try
        self._compared.add(position)
        compared = [
            ComparedMove(
                title=title,
                description=text.describe_compared_move(mistake, move, self.names),
                outcome=self.outcome_at(position, move),
            )
            for title, move in moves.items()
        ]
        rows = differing_rows([move.outcome for move in compared])
        return Comparison(
            view=mistake.view,
            cost=text.describe_cost(mistake, self.names),
            moves=compared,
            rows=rows,
            limits=text.describe_limits(mistake.view, list(moves.values()), rows),
            second_try=judgement,
        )

    def _judge_second_try(self, position: int, move: Action) -> str:
        game = self.timeline.game_at(position)
        game.copy().apply(move)  # only to check that it is legal
        first_try = self.verdicts[position]
        if move in (first_try.played, first_try.better):
            return text.describe_second_try(first_try, move, None)
        if isinstance(move, Offer | Call | Concede):
            raise IllegalActionError("That cannot be judged: nobody is here to answer it.")
        return text.describe_second_try(first_try, move, verdict(game, move))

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
