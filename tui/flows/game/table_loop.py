"""Showing a table, and any review, rematch or copy of its game, until the player quits."""

import asyncio
from typing import TYPE_CHECKING

from anthill.bots import expert
from net.errors import SeatTakenError
from net.session import Launcher, Table
from tui.errors import DesyncError
from tui.flows.background import open_review
from tui.flows.club import challenges
from tui.flows.frontend import Frontend, TableFrontend
from tui.flows.game.view_model import AfterTable
from tui.flows.lobby import joining
from tui.text import status

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

# How long to wait, before a review, for a connected rival to confirm that they have the last move.
_LAST_MOVE_WAIT_SECONDS = 3


async def run_table(frontend: TableFrontend, launcher: Launcher, table: Table) -> None:
    """Show a table, and any copy or rematch that follows it. Close the last table on return."""
    if frontend.on_seated:
        frontend.on_seated(True)
    rematch_of = ""  # the id of the game whose rematch was last opened
    try:
        if frontend.guests:
            await frontend.guests.reopen(table)
        while True:
            choice = await _sit(frontend, table)
            if choice is AfterTable.REVIEW:
                assert isinstance(frontend, Frontend), "no other front end offers a review"
                has_left = await _review_at_table(frontend, launcher, table)
                if has_left:
                    return
                continue

            await _say_goodbye(frontend, table)
            club = frontend.permissions.club
            if choice is AfterTable.QUIT:
                if club and rematch_of and _has_kept_seats(table):
                    await table.close()
                    await challenges.ask_to_leave_rematch_open(frontend, club, rematch_of)
                return
            if club and choice is AfterTable.NEXT_GAME:
                next_game = club.next_move(other_than=table.game.id)
                await table.close()
                if next_game is None:
                    return
                table = await club.open_game(next_game)
                continue
            if club and choice is AfterTable.REMATCH and club.needs_challenge_for_rematch(table):
                await table.close()
                await challenges.offer_rematch(frontend, club, table.game.id)
                return
            had_guests = frontend.guests is not None and frontend.guests.table is table
            if choice is AfterTable.COPY:
                table = await launcher.copy(table)
            else:
                rematch_of = table.game.id
                table = await launcher.rematch(table, may_host=frontend.permissions.opens_games)
                table = await joining.enter(frontend, launcher, table)
            if frontend.guests and had_guests:
                frontend.guests.send_guests_to(table)
    except SeatTakenError as error:
        frontend.farewell = str(error)
    except asyncio.CancelledError:
        frontend.farewell = status.farewell_message(table.status)
        raise
    finally:
        if frontend.on_seated:
            frontend.on_seated(False)
        await table.close()


def _has_kept_seats(table: Table) -> bool:
    """Tell whether this is our own lobby for a rematch, to which someone has not come."""
    lobby = table.status.lobby
    return lobby is not None and lobby.hosting and any(seat.absent for seat in lobby.seats)


async def play_on_from_review(
    frontend: Frontend, launcher: Launcher, review: "ReviewSession"
) -> None:
    """Play a copy of the game from the review's position, and then return to the review."""
    while True:
        copy = await launcher.fork(review.history, review.playback.position, [review.seat])
        await run_table(frontend, launcher, copy)
        plays_again = await frontend.review(review)
        if not plays_again:
            return


async def _sit(frontend: TableFrontend, table: Table) -> AfterTable:
    """Show the table, and return what the player wants next. Raise DesyncError on a desync."""
    choice = await frontend.sit(table)
    game = table.status.game
    if game is None:
        return AfterTable.QUIT
    if game.desynced:
        report = await table.report_desync()
        frontend.desynced(report)
        raise DesyncError(status.explain_desync(report, game.names))
    return choice


async def _say_goodbye(frontend: TableFrontend, table: Table) -> None:
    await table.say_goodbye()
    frontend.farewell = status.farewell_message(table.status)


async def _review_at_table(frontend: Frontend, launcher: Launcher, table: Table) -> bool:
    """Review the table's game, and return whether the player left the table to play on from it."""
    obstacle = await _why_no_review(table)
    if obstacle:
        await frontend.acknowledge(obstacle, "Back")
        return False
    review = await open_review(table.game.replay(), frontend.by_keys)
    plays_on = await frontend.review(review)
    if plays_on:
        await _say_goodbye(frontend, table)
        await table.close()
        await play_on_from_review(frontend, launcher, review)
    return plays_on


async def _why_no_review(table: Table) -> str:
    """Say why a finished game cannot be reviewed now. Return "" if it can."""
    await table.until(
        lambda: table.game.hands_open or table.game.missed_the_end, _LAST_MOVE_WAIT_SECONDS
    )
    if not table.game.hands_open:
        return status.review_is_closed(table.game.id)
    return await asyncio.to_thread(expert.unavailable_reason)
