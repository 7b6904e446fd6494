"""Stepping through a recorded game in plain mode."""

from tui.flows.review.playback import Playback
from tui.plain.console import QUIT_VERBS, Say
from tui.plain.describe import describe_board, describe_hand
from tui.plain.keyboard import Keyboard
from tui.plain.phrase import split_verb

_HELP = (
    "Enter shows the next action. Type turn, round or end to skip ahead; back, back turn or "
    "back round to go back; board to see the position; or quit."
)
# How far each command moves, as a unit of `Playback.step`.
_UNITS = {"": "action", "action": "action", "turn": "turn", "round": "round", "end": "game"}


async def run_replay(playback: Playback, keyboard: Keyboard, say: Say) -> None:
    """Move through the game as the player asks, printing its log, until they quit."""
    say(_HELP)
    _print_log(playback, 0, say)
    while True:
        verb, rest = split_verb(await keyboard.next_line())
        lines_printed = playback.last_lines.stop
        if verb in QUIT_VERBS:
            return
        if verb in _UNITS:
            playback.step(_UNITS[verb], 1)
            _print_log(playback, lines_printed, say)
        elif verb == "back":
            playback.step(_UNITS.get(rest.lower(), _UNITS["action"]), -1)
            _print_log(playback, lines_printed, say)
        elif verb == "board":
            say(_describe_position(playback))
        else:
            say(_HELP)


def _print_log(playback: Playback, lines_printed: int, say: Say) -> None:
    """Print the new log lines up to the current action, or after going back, that action's."""
    last_action = playback.last_lines
    start = min(lines_printed, last_action.start)
    for line in playback.lines[start : last_action.stop]:
        say(line.text)
    say(playback.place())


def _describe_position(playback: Playback) -> str:
    lines = [describe_board(playback.view(), playback.names)]
    for seat in playback.open_seats:
        lines.append(describe_hand(playback.view(seat), f"{playback.names[seat]}'s"))
    return "\n".join(lines)
