"""The saved games, line by line, a page at a time."""

from collections.abc import Callable

from net.session import Summary
from tui.errors import CancelledByPlayerError
from tui.flows.frontend import Frontend
from tui.flows.shelf import MyGames
from tui.text import games as text

_PAGE = 10


async def pick_game(games: MyGames, frontend: Frontend, say: Callable[[str], None]) -> Summary:
    unread, first = games.shelf.read_the_rest(), 0
    while True:
        while not all(game.known for game in games.rows[first : first + _PAGE]):
            next(unread)
        page, more = games.rows[first : first + _PAGE], games.rows[first + _PAGE :]
        options = [*map(text.line, page), *(["Older games"] if more else []), "Your record", "Back"]
        picked = await frontend.choose("Which game?" if page else text.NO_GAMES, options)
        if picked < len(page):
            return page[picked]
        if options[picked] == "Back":
            raise CancelledByPlayerError
        if options[picked] == "Older games":
            first += _PAGE
        else:
            list(unread)
            say("\n".join(games.records()))
