"""A review, line by line."""

from collections.abc import Callable
from itertools import islice

from net.errors import RefusedError
from net.session import Replay
from tui.flows.frontend import Start
from tui.flows.reviewing import Reviewing
from tui.plain import describe
from tui.plain.keyboard import Keyboard
from tui.plain.parser import split
from tui.text import review as text
from tui.text import rulebook

_HELP = "Enter for your next choice, or: mistake, point (the next of each); round 7; board; quit."
_PLAYING = " play opens a new game from here."
_MOST_ROUNDS_TOLD, _MOST_JUDGED_AT_FIRST = 8, 400


class PlainReview:
    def __init__(
        self, replay: Replay, keyboard: Keyboard, say: Callable[[str], None], may_play: bool
    ) -> None:
        self._review, self._keyboard, self._say = Reviewing(replay), keyboard, say
        self._may_play, self._help = may_play, _HELP + _PLAYING if may_play else _HELP

    async def run(self) -> Start | None:
        review = self._review
        async for _ in review.in_background(review.chart()):
            pass
        rounds = list({turn.round: turn for turn in review.turns}.values())
        self._say("The chances of winning:")
        for turn in rounds[:: max(1, len(rounds) // _MOST_ROUNDS_TOLD)]:
            self._say(f"After round {turn.round}: {text.chances(turn.after, review.names)}.")
        # A very long game is judged as far as it is read.
        async for _ in review.in_background(islice(review.judge(), _MOST_JUDGED_AT_FIRST)):
            pass
        self._say(rulebook.wrapped("\n".join(review.summary())))
        self._say(self._help)
        while (line := split(await self._keyboard.next_line()))[0] not in ("q", "quit", "exit"):
            try:
                if line == ("play", "") and self._may_play:
                    return review.start_here()
                self._command(*line)
            except RefusedError as refusal:
                self._say(str(refusal))
        return None

    def _command(self, verb: str, rest: str) -> None:
        review, playback = self._review, self._review.playback
        if verb == "board" and not rest:
            self._say(describe.board(playback.view(), review.names))
            self._say(describe.hand(playback.view(review.seat), f"{review.names[review.seat]}'s"))
            return
        if verb == "round":
            review.go_to_round(rest)
        elif verb in ("", "mistake", "point") and not rest:
            playback.go_to(self._next(verb))
        else:
            raise RefusedError(self._help)
        self._say(f"{review.place()}.")
        if point := review.point_here():
            self._say(text.turning_point(point, review.names))
        if found := review.verdict_at(playback.position):
            self._say(text.verdict(found, review.names))

    def _next(self, verb: str) -> int:
        review = self._review
        stops = [point.position for point in review.points] if verb == "point" else review.decisions
        for position in (stop for stop in stops if stop > review.playback.position):
            found = review.verdict_at(position)
            if verb == "point" or (found and (found.is_mistake or not verb)):
                return position
        raise RefusedError("There are no more. Type round 1 to go back.")
