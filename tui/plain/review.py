"""A review, line by line."""

from collections.abc import Callable
from itertools import islice

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from tui.flows.background import run_in_background
from tui.flows.review.session import ReviewSession
from tui.plain import describe, parser
from tui.plain.keyboard import Keyboard
from tui.plain.parser import split
from tui.text import habits, rulebook
from tui.text import review as text

_HELP = """\
Enter for your next choice, or: mistake, point (the next of each); round 7; board; habits; quit.
try takes a mistake afresh, and expert tells the better move."""
_PLAYING = " play opens a new game from here."
_QUIT = ("q", "quit", "exit")
_MOST_ROUNDS_TOLD, _MOST_JUDGED_AT_FIRST = 8, 400


class PlainReview:
    def __init__(
        self, review: ReviewSession, keyboard: Keyboard, say: Callable[[str], None], may_play: bool
    ) -> None:
        self._review, self._keyboard, self._say = review, keyboard, say
        self._may_play, self._help = may_play, _HELP + _PLAYING if may_play else _HELP

    async def run(self) -> bool:
        review = self._review
        if review.turns:
            self._say(f"Back in the review. {review.place()}.")
        else:
            await self._introduce()
        self._say(self._help)
        while (line := split(await self._keyboard.next_line()))[0] not in _QUIT:
            try:
                if line == ("play", "") and self._may_play:
                    review.check_may_play_on()
                    return True
                if line == ("try", ""):
                    await self._try_again()
                else:
                    self._command(*line)
            except RefusedError as refusal:
                self._say(str(refusal))
        return False

    async def _introduce(self) -> None:
        review = self._review
        await run_in_background(review.chart())
        # A very long game is judged as far as it is read.
        await run_in_background(islice(review.judge(), _MOST_JUDGED_AT_FIRST))
        self._say(rulebook.wrapped("\n".join([*review.summary(), "# The chances of winning"])))
        rounds = list({turn.round: turn for turn in review.turns}.values())
        for turn in rounds[:: max(1, len(rounds) // _MOST_ROUNDS_TOLD)]:
            self._say(f"After round {turn.round}: {text.chances(turn.after, review.names)}.")

    def _describe(self) -> None:
        review, playback = self._review, self._review.playback
        self._say(describe.board(playback.view(), review.names))
        self._say(describe.hand(playback.view(review.seat), f"{review.names[review.seat]}'s"))

    async def _try_again(self) -> None:
        review = self._review
        prompt = review.try_again()
        steps, proposed = prompt.to_the_end()
        self._describe()
        self._say(" ".join(step.question() for step in steps))
        examples = describe.examples(prompt.view, review.names)
        self._say(f"Enter takes that, and back gives up. Or like: {examples}")
        while (line := (await self._keyboard.next_line()).strip()).lower() not in ("back", *_QUIT):
            try:
                move = parser.parse(line, prompt.view, review.names) if line else proposed
                self._say(f"{review.compare(move)} Type try, expert or mistake.")
                return
            except IllegalActionError as refusal:
                self._say(str(refusal))
        self._say("Back in the review.")

    def _command(self, verb: str, rest: str) -> None:
        review, playback = self._review, self._review.playback
        if verb == "board" and not rest:
            self._describe()
            return
        if verb == "habits" and not rest:
            self._say(rulebook.wrapped(habits.page()))
            return
        if verb == "round":
            review.go_to_round(rest)
        elif verb in ("", "mistake", "point") and not rest:
            playback.go_to(self._next(verb))
        elif verb != "expert" or rest:
            raise RefusedError(self._help)
        self._say(f"{review.place()}.")
        if point := review.point_here():
            self._say(review.tell(point))
        if found := review.verdict_at(playback.position):
            self._say(text.verdict(found, review.names))

    def _next(self, verb: str) -> int:
        review = self._review
        stops = [point.position for point in review.points] if verb == "point" else review.decisions
        for position in (stop for stop in stops if stop > review.playback.position):
            found = review.verdict_at(position)
            if verb == "point" or (found and (found.is_mistake or not verb)):
                return position
        raise RefusedError(f"There are no more. Type round {review.rounds[0]} to go back.")
