"""Runs the hall: a club's main menu, which also lists the open tables and who is online.

The *referee* is the club's server. `referee.show` tells it what this member is doing, for the other
members' halls to display.
"""

from dataclasses import replace

from net.club import ClubLauncher, ClubTable, Ladder, ListedGame, MyChallenge, MyGame
from net.errors import RefusedError, TableError
from tui.flows import menu
from tui.flows.club import challenges
from tui.flows.club.hall_model import HallChoice, HallModel
from tui.flows.frontend import Frontend, choose_value
from tui.flows.game.table_loop import run_table
from tui.flows.lobby import joining
from tui.flows.menu_choice import MenuChoice
from tui.flows.permissions import Permissions


async def run_hall(frontend: Frontend, launcher: ClubLauncher) -> None:
    """Show the hall, and whatever the member picks there, until they quit."""
    frontend.permissions = Permissions(club=launcher)
    launcher.autoplay.on_timeout = frontend.audience.adviser
    hall = HallModel(launcher)
    launcher.referee.news_listeners.append(frontend.announce)
    async with launcher.referee:
        while True:
            pick = await _pick_in_hall(frontend, launcher, hall)
            if pick is MenuChoice.QUIT:
                return
            launcher.referee.show("looking around")
            hall.last_pick = pick
            async with frontend.return_on_error("Back to the hall"):
                await _run_choice(frontend, hall, pick)
            launcher.forget_closed_tables()


async def _pick_in_hall(frontend: Frontend, launcher: ClubLauncher, hall: HallModel) -> HallChoice:
    launcher.referee.show("in the hall")
    await launcher.referee.sync()
    with hall.following_referee():
        return await frontend.hall(hall)


async def _run_choice(frontend: Frontend, hall: HallModel, pick: HallChoice) -> None:
    launcher = hall.launcher
    match pick:
        case MyGame():
            await _open_game(frontend, launcher, pick)
        case ClubTable():
            # Join with a copy of the launcher, so that a password typed for this table is not also
            # put on the next table that the member hosts.
            joiner = replace(launcher)
            watch = not pick.has_seat_for(launcher.member.name)
            table = await joining.join_listing(frontend, joiner, pick.listing, watch, name=None)
            await run_table(frontend, joiner, table)
        case MyChallenge():
            new_game = await challenges.answer(frontend, launcher, pick)
            if new_game:
                await _open_game(frontend, launcher, new_game)
        case ListedGame():
            await frontend.replay(launcher.replay_of(pick.game))
        case MenuChoice.CHALLENGE:
            candidates = hall.candidates()
            if not candidates:
                raise RefusedError("You are the club's only member so far.")
            names = await frontend.pick_rivals(candidates)
            await challenges.ask_terms_and_send(frontend, launcher, names)
        case MenuChoice.LADDER:
            rival = await frontend.ladder(Ladder(launcher.club), launcher.member)
            if rival:
                await challenges.ask_terms_and_send(frontend, launcher, [rival])
        case _:
            await menu.run_choice(frontend, launcher, pick)


async def _open_game(frontend: Frontend, launcher: ClubLauncher, game: MyGame) -> None:
    """Resume a game. If it cannot be opened, the member can still concede it."""
    try:
        table = await launcher.open_game(game)
    except (RefusedError, TableError) as error:
        if not (launcher.is_in_progress(game.game) and launcher.is_playing(game.game)):
            raise
        reason = frontend.hide_paths(str(error))
        if await choose_value(
            frontend, reason, {False: "Back to the hall", True: "Concede the game"}
        ):
            await launcher.resign(game.game)
        return
    await run_table(frontend, launcher, table)
