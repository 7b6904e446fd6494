"""The list of saved games in plain mode, a page at a time."""

from enum import Enum

from net.session import GameSummary
from tui.errors import CancelledByPlayerError
from tui.flows.background import run_in_background
from tui.flows.frontend import Frontend
from tui.flows.saved_games.game_list import GameList
from tui.plain.console import Say
from tui.text import games as text

_GAMES_PER_PAGE = 10


class _OtherChoice(Enum):
    """The entries that follow a page's games."""

    OLDER = "Older games"
    RECORD = "Your record"
    BACK = "Back"


async def choose_saved_game(frontend: Frontend, games: GameList, say: Say) -> GameSummary:
    """Return the game that the player picks, or raise CancelledByPlayerError if they go back."""
    # Reading a game's move log is slow, so games are read only as their page is shown. Each
    # `next(reading)` reads one more game.
    reading = games.saved_games.read_uncached()
    start = 0
    while True:
        end = start + _GAMES_PER_PAGE
        while not all(game.is_read for game in games.rows[start:end]):
            next(reading)
        page = games.rows[start:end]
        other_choices = list(_OtherChoice)
        if len(games.rows) <= end:
            other_choices.remove(_OtherChoice.OLDER)
        labels = [frontend.hide_paths(text.describe_in_one_line(game)) for game in page]
        labels += [choice.value for choice in other_choices]
        question = "Which game?" if page else text.NO_GAMES
        picked = await frontend.choose(question, labels)
        if picked < len(page):
            return page[picked]
        match other_choices[picked - len(page)]:
            case _OtherChoice.OLDER:
                start = end
            case _OtherChoice.RECORD:
                for _ in reading:  # the player's totals of wins and losses need every game
                    pass
                await _show_wins_and_losses(games, say)
            case _OtherChoice.BACK:
                raise CancelledByPlayerError


async def _show_wins_and_losses(games: GameList, say: Say) -> None:
    """Print each player's totals, and if there is only one player, how their play has improved."""
    say("\n".join(games.win_loss_lines()))
    progress = games.improvement_report()
    if progress:
        await run_in_background(progress.work())
        say(progress.line())
