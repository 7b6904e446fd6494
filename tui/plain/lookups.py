"""The commands that only print something about a game, and so work at any time."""

from anthill.board import parse_square
from anthill.view import NOBODY
from tui.flows.game.view_model import GameViewModel
from tui.plain.describe import describe_board, describe_hand
from tui.plain.examples import example_commands
from tui.text import how_to_win, overview, rulebook, words

_HELP = """\
Press Enter alone to play the proposed move, or type a command.

Look at the game:
  board, hand   the board, or your cards and tokens
  look c4       what is on one square
  discards      the discard pile
  status        whom the game is waiting for
  front         the Fight cards you can play, and the squares you could lose
  income        what each colony collects each turn
  unseen        the cards that you have not seen
  table         this game's house rules and bots
  overview      front, income, unseen and table together

Get help:
  hint          a good move, and the reason for it
  use           make Enter play the hint's move
  odds c4       the chance that an attack on c4 is defended
  rules         the rulebook
  events        the event table
  habits        advice on how to win

Play:
  trade           pause your next turn, so that you can offer a trade
  attack c4 stay  attack c4, and do not move in
  undo            take back your last choice (only alone against bots)
  say TEXT        chat
  mute NAME       refuse a rival's offers, until you type unmute NAME

Leave:
  quit          leave now, and come back later
  next          at a club, go to the next game that waits for your move
  bot           hand your seat to a bot for good
  concede       give up
  call          propose that everyone stops and scores"""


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
            return rulebook.wrap_for_terminal(how_to_win.page())
    return ""


def _help(view_model: GameViewModel) -> str:
    if view_model.question is None:
        return _HELP
    examples = example_commands(view_model.view, view_model.names)
    return f"{_HELP}\n\nMoves that you could type now: {examples}"


def _describe_square(typed: str, view_model: GameViewModel) -> str:
    name = "".join(typed.split())
    try:
        square = parse_square(name)
    except ValueError as error:
        return str(error)
    return "; ".join(words.square(view_model.view, view_model.names, square))
