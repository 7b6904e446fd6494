"""What can be done with a saved game."""

import os
import time
from pathlib import Path

from net.session import GameSummary, Launcher, Replay, open_replay
from net.storage.files import expand_user_path, wrap_os_errors
from net.text import same_name
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.background import open_review
from tui.flows.frontend import Frontend
from tui.flows.game.table_loop import play_on_from_review, run_table
from tui.flows.lobby import joining
from tui.flows.saved_games.deleting import delete_at_club, delete_game
from tui.flows.saved_games.game_list import GameList
from tui.text import games as text
from tui.text import status

_BACK = "Back to the list"


async def run_my_games(frontend: Frontend, launcher: Launcher, player: str | None = None) -> None:
    """Until the player backs out."""
    picked = None
    while True:
        games = GameList(launcher.home, player, picked)
        game = await frontend.pick_game(games)
        player, picked = games.player, game.folder.path
        async with frontend.return_on_error(_BACK):
            await _act_on(frontend, launcher, games, game)
        if not os.path.lexists(picked):
            picked = games.neighbour_of(game)


async def _act_on(
    frontend: Frontend, launcher: Launcher, games: GameList, game: GameSummary
) -> None:
    first = ["Review"] if game.hands_open else []
    if game.resumable or (game.winners is not None and not game.hands_open):
        first = ["Resume"]  # a finished game opens for review once a rival has its end
    options = [*first, "Replay", *(["Export"] if frontend.rights.has_files else []), "Delete"]
    options = ["Resume", "Delete"] if game.trouble else options
    choice = options[await frontend.choose(text.line(game), options)]
    if not game.hands_open or choice in ("Export", "Delete"):
        await check_owner(frontend, games, game)
    if choice == "Resume":
        await run_table(frontend, launcher, await joining.take_seat(frontend, launcher, game))
    elif choice == "Review":
        await review(frontend, launcher, open_replay(game.folder.record), games.player)
    elif choice == "Replay":
        await frontend.replay(game.folder.record)
    elif choice == "Export":
        question = " ".join([*text.export_warnings(game), f"Export it as {usual_file(game)}?"])
        elsewhere = await frontend.choose(question, ["Yes", "Under another name"])
        typed = await frontend.text("The file's name:") if elsewhere else None
        target = await export(frontend, games, game, typed)
        await frontend.acknowledge(f"Exported to {target}", _BACK)
    elif frontend.rights.club:
        await delete_at_club(frontend, frontend.rights.club, games.saved_games, game)
    else:
        await delete_game(frontend, launcher, games.saved_games, game, ask=True)


async def check_owner(frontend: Frontend, games: GameList, game: GameSummary) -> None:
    """On a shared account, nobody should open a friend's hand by accident."""
    if not game.players or len(players := games.players) < 2:
        return
    name = games.player or players[await frontend.choose("Who are you?", players)]
    if not any(same_name(name, owner) for owner in game.players):
        raise CommandError(f"That seat is {game.players[0]}'s.")


def usual_file(game: GameSummary) -> Path:
    day = time.strftime("%Y-%m-%d", time.localtime(game.played / 1e9))
    file = Path(f"anthill-{day}-{game.game}.anthill")
    with wrap_os_errors("write", file):  # the current folder may have been deleted
        return file.absolute()


def _target(game: GameSummary, typed: str | None) -> Path:
    """It asks `os.path`, because `Path` raises at a name that is too long, and drops a last `/`."""
    if not typed:
        return usual_file(game)
    target = expand_user_path(typed)
    if os.path.isdir(target):  # noqa: PTH112
        return target / usual_file(game).name
    folder = target if os.path.basename(typed) in ("", ".") else target.parent  # noqa: PTH119
    if not os.path.isdir(folder):  # noqa: PTH112
        raise CommandError(f"There is no folder {folder}.")
    return target


async def export(frontend: Frontend, games: GameList, game: GameSummary, typed: str | None) -> Path:
    if game.trouble:
        raise CommandError(game.trouble)
    target = _target(game, typed)
    if overwrite := os.access(target, os.F_OK):
        if not frontend.audience.confirms:
            raise CommandError(f"{target} is there already. Name another file.")
        if not await frontend.choose(f"{target} is there already.", ["Keep it", "Overwrite it"]):
            raise CancelledByPlayerError
    games.saved_games.export(game, target, overwrite)
    return target


def reviewable(replay: Replay, name: str | None) -> Replay:
    """With a name, that seat's choices are the ones judged."""
    history = replay.history
    if history.ending is None:
        raise CommandError(f"Game {history.game} is unfinished. Only a finished one is reviewed.")
    if not replay.can_be_reviewed:
        raise CommandError(status.review_is_closed(history.game))
    if name is None:
        return replay
    if not (seats := [n for n, other in enumerate(history.names) if same_name(other, name)]):
        raise CommandError(f"Game {history.game} has {', '.join(history.names)}, and no {name}.")
    return replay._replace(own_seats=seats)


async def review(frontend: Frontend, launcher: Launcher, replay: Replay, name: str | None) -> None:
    reviewing = await open_review(reviewable(replay, name), frontend.by_keys)
    if await frontend.review(reviewing):
        await play_on_from_review(frontend, launcher, reviewing)
