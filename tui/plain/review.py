"""The review of a finished game in plain mode.

A *position* is a point in the game, given as the number of actions played so far. A *verdict* is
the expert bot's judgement of one of the reader's decisions.
"""

from itertools import islice

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from tui.flows.background import run_in_background
from tui.flows.review.session import Comparison, ReviewSession
from tui.plain.console import QUIT_VERBS, Say
from tui.plain.describe import describe_board, describe_hand
from tui.plain.examples import example_commands
from tui.plain.keyboard import Keyboard
from tui.plain.parser import parse_move
from tui.plain.phrase import split_verb
from tui.text import comparison as comparison_text
from tui.text import how_to_win, rulebook
from tui.text import review as text

_HELP = """\
mistake: go to your next mistake. Then try: make that move again; or expert: see the better one.
point: the next turning point. Enter: your next decision. round 7: go to a round.
board: describe the position. habits: how to win. quit: leave the review."""
_PLAY_HELP = "\nplay: start a new game against bots from this position."
_ROUNDS_IN_SUMMARY = 8  # roughly how many rounds have their chances listed
_MAX_DECISIONS_JUDGED_AT_FIRST = 400  # the rest of a very long game is judged as it is read


class PlainReview:
    """Prints a review's summary, and then lets the reader move through the game and retry moves."""

    def __init__(self, review: ReviewSession, keyboard: Keyboard, say: Say, may_play: bool) -> None:
        self._review = review
        self._keyboard = keyboard
        self._say = say
        self._may_play = may_play  # whether the reader may start a game from a position
        self._help = _HELP + _PLAY_HELP if may_play else _HELP
        # A review opens at its first decision, which is still to come until the reader moves.
        self._has_moved = bool(review.turns)

    async def run(self) -> bool:
        """Take commands until the reader leaves. Return whether to play on from this position."""
        if self._review.turns:  # it has been analysed, so the reader has been here before
            self._say(f"Back in the review. {self._review.place()}")
        else:
            await self._print_summary()
        self._say(self._help)
        while True:
            verb, rest = split_verb(await self._keyboard.next_line())
            if verb in QUIT_VERBS:
                return False
            try:
                if verb == "play" and not rest and self._may_play:
                    self._review.check_may_play_on()
                    return True
                await self._handle_command(verb, rest)
            except RefusedError as refusal:
                self._say(str(refusal))

    async def _print_summary(self) -> None:
        review = self._review
        await run_in_background(review.chart())
        await run_in_background(islice(review.judge(), _MAX_DECISIONS_JUDGED_AT_FIRST))
        summary = "\n".join([*review.summary(), "", "# The chances of winning"])
        self._say(rulebook.wrap_for_terminal(summary))
        last_turn_by_round = {turn.round: turn for turn in review.turns}
        last_turns = list(last_turn_by_round.values())
        stride = max(1, len(last_turns) // _ROUNDS_IN_SUMMARY)
        for turn in last_turns[::stride]:
            self._say(
                f"After round {turn.round}: {text.describe_chances(turn.after, review.names)}."
            )

    async def _handle_command(self, verb: str, rest: str) -> None:
        if verb == "round":
            self._review.go_to_round(rest)
            self._print_judgement()
            return
        if rest:
            raise RefusedError(self._help)
        match verb:
            case "":
                self._go_to(self._next_choice(only_mistakes=False))
            case "mistake":
                self._go_to(self._next_choice(only_mistakes=True))
            case "point":
                self._tell_next_turning_point()
            case "expert":
                self._go_to_a_mistake()
                self._print_comparison(self._review.compare())
            case "board":
                self._print_position()
            case "habits":
                self._say(rulebook.wrap_for_terminal(how_to_win.page()))
            case "try":
                self._go_to_a_mistake()
                await self._try_again()
            case _:
                raise RefusedError(self._help)

    def _go_to_a_mistake(self) -> None:
        """Stay at this position if it has a mistake, or else go to one and say so."""
        position = self._review.playback.position
        self._review.go_to_mistake()
        self._has_moved = True
        if self._review.playback.position != position:
            self._say("There is no mistake here, so the review goes to one.")

    def _next_choice(self, only_mistakes: bool) -> int | None:
        """Return the position of the reader's next decision that had a choice in it."""
        earliest = self._review.playback.position
        if self._has_moved:
            earliest += 1
        for position in self._review.decisions:
            if position < earliest:
                continue
            verdict = self._review.verdict_at(position)
            if verdict and (not only_mistakes or position in self._review.mistakes):
                return position
        return None

    def _tell_next_turning_point(self) -> None:
        review = self._review
        for point in review.points:
            if point.position > review.playback.position:
                review.playback.go_to(point.position)
                self._has_moved = True
                self._say("\n".join(review.tell(point)))
                return
        raise self._no_more()

    def _no_more(self) -> RefusedError:
        first_round, _ = self._review.rounds
        return RefusedError(f"There are no more. Type round {first_round} to go back.")

    def _go_to(self, position: int | None) -> None:
        if position is None:
            raise self._no_more()
        self._review.playback.go_to(position)
        self._print_judgement()

    def _print_judgement(self) -> None:
        """Print a mistake, without its answer; or else the chances here, and any verdict."""
        review = self._review
        position = review.playback.position
        self._has_moved = True
        verdict = review.verdict_at(position)
        mistake = review.mistakes.get(position)
        if mistake:
            self._say(text.describe_cost(mistake, review.names))
            self._say(f"{text.describe_played_move(mistake, review.names)}.")
            self._say("Type try to find a better move, board to see the position, or expert.")
            return
        self._say(review.place())
        if verdict:
            self._say(text.describe_sound_move(verdict, review.names))

    def _print_comparison(self, comparison: Comparison) -> None:
        lines = [comparison.second_try, comparison.cost]
        lines += [f"{move.title}: {move.description}" for move in comparison.moves]
        for fact, values in comparison.rows:
            label = comparison_text.table_label(fact, comparison.view, self._review.names)
            shown = [comparison_text.table_value(fact, value) for value in values]
            pairs = zip(comparison.moves, shown, strict=True)
            cells = [f"{move.title.lower()} {value}" for move, value in pairs]
            lines.append(f"{label}: {', '.join(cells)}.")
        if not comparison.rows:
            lines.append(comparison_text.NO_DIFFERENCE)
        lines += [comparison.limits, "Type mistake for the next one."]
        self._say("\n".join(filter(None, lines)))

    def _print_position(self) -> None:
        review = self._review
        own_view = review.playback.view(review.seat)
        self._say(describe_board(review.playback.view(), review.names))
        self._say(describe_hand(own_view, f"{review.names[review.seat]}'s"))

    async def _try_again(self) -> None:
        """Ask for another move in place of a mistake, and compare the two."""
        review = self._review
        prompt = review.try_again()
        steps, proposed_move = prompt.confirm_all_steps()
        self._print_position()
        self._say(" ".join(step.question() for step in steps))
        examples = example_commands(prompt.view, review.names)
        self._say(f"Enter takes that, and back gives up. Or type, for example: {examples}")
        while True:
            line = await self._keyboard.next_line()
            line = line.strip()
            if line.lower() in ("back", *QUIT_VERBS):
                self._say("Back in the review.")
                return
            try:
                move = parse_move(line, prompt.view, review.names) if line else proposed_move
                self._print_comparison(review.compare(move))
                return
            except IllegalActionError as refusal:
                self._say(str(refusal))
