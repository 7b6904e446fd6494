"""A club's hall and ladder, line by line."""

import asyncio
from collections.abc import Callable

from net.club import Ladder, Member
from net.text import same_name
from tui.errors import CancelledByPlayerError
from tui.flows.frontend import Frontend
from tui.flows.hall_board import Entry, HallBoard, Pick, game_of
from tui.text import club as text
from tui.text import words

_TOP = 10


def _options(board: HallBoard) -> list[Entry]:
    return [*board.entries, *board.tables.values()]


async def hall(frontend: Frontend, board: HallBoard, say: Callable[[str], None]) -> Pick:
    """Comings and goings are told in a line. The list is read again only if its choices change."""
    here = {visitor.name for visitor in board.visitors}

    def tell_changes() -> None:
        nonlocal here
        before, here = here, {visitor.name for visitor in board.visitors}
        for name in sorted(before ^ here):
            say(f"{name} has {'come' if name in here else 'gone'}.")
        choices = [(entry.word, game_of(entry)) for entry in _options(board)]
        if choices != [(e.word, game_of(e)) for e in options] and not frontend.audience.types_ahead:
            choosing.cancel()

    board.listeners.append(tell_changes)
    try:
        while True:
            options = _options(board)
            who = words.listed(f"{it.name} ({it.doing})" for it in board.visitors)
            labels = [f"{entry.word:<9} {entry.does}".strip() for entry in options]
            choosing = asyncio.create_task(frontend.choose(f"The hall. Here: {who}.", labels))
            await asyncio.wait([choosing])
            if not choosing.cancelled():
                return options[choosing.result()].pick
    except CancelledByPlayerError:
        return "Quit"
    finally:
        choosing.cancel()
        board.listeners.remove(tell_changes)


async def ladder(frontend: Frontend, it: Ladder, me: Member, say: Callable[[str], None]) -> None:
    rows, own = it.standings(), it.standing(me)
    lines = {row: text.standing(place, row) for place, row in enumerate(rows, 1)}
    shown = [row for row in rows[:_TOP] if row.games and row != own]
    say(
        "\n".join(
            ["The ladder. " + text.NOT_RATED, *(lines[r] for r in rows if r in (*shown, own))]
        )
    )
    while True:
        typed = await frontend.text("Type a name, two with a comma, or all. Enter goes back.")
        named = [[row for row in rows if same_name(row.name, name)] for name in typed.split(",")]
        if all(named) and len(named) <= 2:
            one, other = [own, *(each[0] for each in named)][-2:]
            say(lines[other] if one == other else f"{lines[other]}. {text.rivalry(it, one, other)}")
        else:
            say("\n".join(lines.values()) if typed.strip() == "all" else "No member has that name.")
