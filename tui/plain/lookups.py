"""The commands that only print something about a game, and so work at any time."""

from anthill.board import parse_square
from anthill.view import NOBODY
from tui.flows.game.view_model import GameViewModel
from tui.plain.describe import describe_board, describe_hand
from tui.plain.examples import example_commands
from tui.text import habits, overview, rulebook, words

_HELP = """\
Enter alone takes the move that is proposed. At any time:
board, hand, look c4, discards, events, rules: read them out.
hint: a move and its reason. say TEXT: chat. status: who is awaited.
quit: come back later. bot: hand your seat to a bot. concede. call: propose to stop and score.
front, income, unseen, table: what you need to choose well. overview: all four. odds: of an attack.
trade: have your next turn stop for one. mute NAME, unmute NAME: a rival's offers.
habits: how to win. use: have Enter take the hint's move. attack c4 stay: do not move in.
undo: take back your last choice, when you play alone against bots."""


def look_up(verb: str, rest: str, view_model: GameViewModel) -> str:
    """Return what a command prints, or an empty string if it is not one of these commands."""
    view = view_model.view
    if verb in overview.SECTIONS:
        return rulebook.wrap_for_terminal(overview.section_text(verb, view_model.about, view))
    match verb:
        case "help" | "?":
            return _help(view_model)
        case "look" if rest:
            return _describe_square(rest, view_model)
        case "board" | "look":
            return describe_board(view, view_model.names)
        case "hand" if view.seat == NOBODY:
            return "Hands are hidden."
        case "hand":
            return describe_hand(view)
        case "overview":
            return rulebook.wrap_for_terminal(overview.full_text(view_model.about, view))
        case "discards":
            return rulebook.wrap_for_terminal(words.discards(view))
        case "events":
            return rulebook.wrap_for_terminal(rulebook.event_table())
        case "habits":
            return rulebook.wrap_for_terminal(habits.how_to_win_page())
    return ""


def _help(view_model: GameViewModel) -> str:
    if view_model.question is None:
        return _HELP
    examples = example_commands(view_model.view, view_model.names)
    return f"{_HELP}\nNow, something like: {examples}"


def _describe_square(typed: str, view_model: GameViewModel) -> str:
    name = "".join(typed.split())
    try:
        square = parse_square(name)
    except ValueError as error:
        return str(error)
    return "; ".join(words.square(view_model.view, view_model.names, square))
