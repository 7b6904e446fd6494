"""A member's visit to a club: the menu, with the other members beside it."""

import asyncio
from dataclasses import replace

from net.club import ClubLauncher, ClubTable, Ladder, Unfinished
from tui.flows import joining, menu
from tui.flows.background import finish
from tui.flows.frontend import Frontend
from tui.flows.hall_board import HallBoard, Pick
from tui.flows.rights import Rights
from tui.flows.sitting import stay


async def visit(frontend: Frontend, launcher: ClubLauncher) -> None:
    frontend.rights, board = Rights(club=launcher), HallBoard(launcher)
    launcher.autoplay.on_timeout = frontend.audience.adviser
    while (pick := await _in_the_hall(frontend, launcher, board)) != "Quit":
        launcher.show("looking around")
        board.last_pick = pick
        async with frontend.excursion("Back to the hall"):
            await _follow(frontend, launcher, pick)
        launcher.put_away()


async def _in_the_hall(frontend: Frontend, launcher: ClubLauncher, board: HallBoard) -> Pick:
    launcher.show("in the hall")
    await board.look()
    # Each game is rated as its players come back here, so that the ladder opens at once.
    tasks = asyncio.create_task(board.keep_up()), asyncio.create_task(_rated(launcher))
    try:
        return await frontend.hall(board)
    finally:
        for task in tasks:
            task.cancel()


async def _rated(launcher: ClubLauncher) -> Ladder:
    ladder = await asyncio.to_thread(Ladder, launcher.club)
    await finish(ladder.catch_up())
    return ladder


async def _follow(frontend: Frontend, launcher: ClubLauncher, pick: Pick) -> None:
    if isinstance(pick, Unfinished):
        await stay(frontend, launcher, await launcher.resume(pick.folder))
    elif isinstance(pick, ClubTable):
        guest = replace(launcher)  # a password typed for one table must not lock the next
        table = await joining.sit_down(frontend, guest, pick.listing, not pick.is_open, None)
        await stay(frontend, guest, table)
    elif pick == "Ladder":
        await frontend.ladder(await _rated(launcher), launcher.member)
    else:
        await menu.follow(frontend, launcher, pick)
