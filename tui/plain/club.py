"""A club's hall and ladder, line by line."""

import asyncio
from collections.abc import Callable, Sequence

from net.club import Ladder, LadderRow, Member
from net.text import same_name
from tui.errors import CancelledByPlayerError
from tui.flows.club.hall_model import HallChoice, HallEntry, HallModel
from tui.flows.frontend import Frontend
from tui.flows.menu_choice import MenuChoice
from tui.text import club as text
from tui.text import words

_TOP = 10  # members shown as the ladder opens


def _options(board: HallModel) -> list[HallEntry]:
    return [*board.entries, *board.tables.values()]


def _label(entry: HallEntry) -> str:
    details = ", ".join(filter(None, [entry.detail, entry.time_left]))
    return f"{entry.word:<9} {details}".strip()


def _gist(entries: Sequence[HallEntry]) -> list[object]:
    """Reduce a list to what it offers, without details such as the round."""
    return [(entry.word, entry.subject) for entry in entries]


async def hall(frontend: Frontend, board: HallModel, say: Callable[[str], None]) -> HallChoice:
    """Comings and goings are told in a line. The list is read again only if its choices change."""
    here = {visitor.name for visitor in board.visitors}

    def tell_changes() -> None:
        nonlocal here
        before = here
        here = {visitor.name for visitor in board.visitors}
        for name in sorted(before ^ here):
            say(f"{name} has {'come' if name in here else 'gone'}.")
        if _gist(_options(board)) != _gist(options) and not frontend.audience.types_ahead:
            choosing.cancel()

    board.listeners.append(tell_changes)
    try:
        while True:
            options = _options(board)
            who = words.listed(f"{visitor.name} ({visitor.doing})" for visitor in board.visitors)
            labels = [_label(entry) for entry in options]
            choosing = asyncio.create_task(frontend.choose(f"The hall. Here: {who}.", labels))
            await asyncio.wait([choosing])
            if not choosing.cancelled():
                return options[choosing.result()].pick
    except CancelledByPlayerError:
        return MenuChoice.QUIT
    finally:
        choosing.cancel()
        board.listeners.remove(tell_changes)


async def show_ladder(
    frontend: Frontend, ladder: Ladder, me: Member, say: Callable[[str], None]
) -> None:
    """Read out the top of the ladder, and then answer questions until the member goes back."""
    rows = ladder.standings()
    own = [row for row in rows if row.number == me.number]
    top = [row for row in rows[:_TOP] if row.games]
    lines = [text.standing(row) for row in rows if row in top or row in own]
    say("\n".join([f"The ladder. {text.WHAT_IS_RATED}", *lines]))
    while True:
        typed = await frontend.text("Type a name, two with a comma, or all. Enter goes back.")
        names = typed.split(",")
        named = [row for name in names for row in rows if same_name(row.name, name)]
        if len(named) == len(names) <= 2:
            say(_compare(ladder, [*own, *named][-2:]))
        elif typed.strip() == "all":
            say("\n".join(text.standing(row) for row in rows))
        else:
            say("No member has that name.")


def _compare(ladder: Ladder, rows: Sequence[LadderRow]) -> str:
    """Describe the last of these members, and how the first stands against them."""
    one = rows[0]
    other = rows[-1]
    if one == other:
        return text.standing(other)
    return f"{text.standing(other)}. {text.rivalry(ladder, one, other)}"
