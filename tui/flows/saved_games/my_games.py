"""The My games page: picking a saved game, and doing something with it."""

import os
import time
from enum import Enum
from pathlib import Path

from net.session import GameSummary, Launcher, Replay, open_replay
from net.storage.files import expand_user_path, wrap_os_errors
from net.text import is_same_name
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.background import open_review
from tui.flows.frontend import Frontend, choose_value
from tui.flows.game.table_loop import play_on_from_review, run_table
from tui.flows.lobby import joining
from tui.flows.saved_games.deleting import delete_at_club, delete_game
from tui.flows.saved_games.game_list import GameList
from tui.text import games as text
from tui.text import status

_BACK = "Back to the list"
_NANOSECONDS_PER_SECOND = 1e9


class GameAction(Enum):
    """Something that can be done with a saved game. Its value is the word that the player sees."""

    RESUME = "Resume"
    REVIEW = "Review"
    REPLAY = "Replay"
    EXPORT = "Export"
    DELETE = "Delete"


async def run_my_games(frontend: Frontend, launcher: Launcher, player: str | None = None) -> None:
    """Show the saved games, and act on each that is picked, until the player backs out."""
    last_picked = None
    while True:
        games = GameList(launcher.home, player, last_picked)
        game = await frontend.pick_game(games)
        player = games.player  # the front end may have narrowed the list to another player
        last_picked = game.folder.path
        async with frontend.return_on_error(_BACK):
            await _act_on(frontend, launcher, games, game)
        if not os.path.lexists(last_picked):
            last_picked = games.neighbour_of(game)


def _actions_for(game: GameSummary, may_export: bool) -> list[GameAction]:
    if game.read_error:
        return [GameAction.RESUME, GameAction.DELETE]
    actions = []
    # A finished game cannot be reviewed until another player has received its last move. Resuming
    # the game sends them that move.
    has_unseen_end = game.winners is not None and not game.hands_open
    if game.resumable or has_unseen_end:
        actions.append(GameAction.RESUME)
    elif game.hands_open:
        actions.append(GameAction.REVIEW)
    actions.append(GameAction.REPLAY)
    if may_export:
        actions.append(GameAction.EXPORT)
    actions.append(GameAction.DELETE)
    return actions


async def _act_on(
    frontend: Frontend, launcher: Launcher, games: GameList, game: GameSummary
) -> None:
    actions = _actions_for(game, may_export=frontend.permissions.has_files)
    # A damaged game's description includes its error, which may name a path.
    summary = frontend.hide_paths(text.describe_in_one_line(game))
    action = await choose_value(frontend, summary, {action: action.value for action in actions})
    # On a shared account, do not reveal a friend's secret hand, or export or delete their game.
    if not game.hands_open or action in (GameAction.EXPORT, GameAction.DELETE):
        await check_owner(frontend, games, game)
    match action:
        case GameAction.RESUME:
            table = await joining.take_seat(frontend, launcher, game)
            await run_table(frontend, launcher, table)
        case GameAction.REVIEW:
            await run_review(frontend, launcher, open_replay(game.folder.record), games.player)
        case GameAction.REPLAY:
            await frontend.replay(open_replay(game.folder.record))
        case GameAction.EXPORT:
            await _ask_and_export(frontend, games, game)
        case GameAction.DELETE if frontend.permissions.club:
            await delete_at_club(frontend, frontend.permissions.club, games.saved_games, game)
        case GameAction.DELETE:
            await delete_game(frontend, launcher, games.saved_games, game, ask=True)


async def check_owner(frontend: Frontend, games: GameList, game: GameSummary) -> None:
    """Raise CommandError if, on a shared account, the seat is a friend's.

    It takes the player's word for who they are: it only prevents seeing a hand by accident.
    """
    players = games.players
    if not game.players or len(players) < 2:
        return
    name = games.player
    if not name:
        picked = await frontend.choose("Who are you?", players)
        name = players[picked]
    if not any(is_same_name(name, owner) for owner in game.players):
        raise CommandError(f"That seat is {game.players[0]}'s.")


# ---- Exporting


async def export(frontend: Frontend, games: GameList, game: GameSummary, typed: str | None) -> Path:
    """Copy a game's file to the `typed` file or folder, or to a default, and return the path."""
    if game.read_error:
        raise CommandError(game.read_error)
    target = _export_target(game, typed)
    is_taken = os.access(target, os.F_OK)
    if is_taken:
        if not frontend.audience.confirms:
            raise CommandError(f"{target} already exists. Name another file.")
        options = {False: "Keep it", True: "Overwrite it"}
        if not await choose_value(frontend, f"{target} already exists.", options):
            raise CancelledByPlayerError
    games.saved_games.export(game, target, overwrite=is_taken)
    return target


async def _ask_and_export(frontend: Frontend, games: GameList, game: GameSummary) -> None:
    question = " ".join([*text.export_warnings(game), f"Export it as {_default_file(game)}?"])
    typed = None
    if not await choose_value(frontend, question, {True: "Yes", False: "Under another name"}):
        typed = await frontend.text("The file's name:")
    target = await export(frontend, games, game, typed)
    await frontend.acknowledge(f"Exported to {target}", _BACK)


def _default_file(game: GameSummary) -> Path:
    day = time.strftime("%Y-%m-%d", time.localtime(game.played / _NANOSECONDS_PER_SECOND))
    file = Path(f"anthill-{day}-{game.game}.anthill")
    with wrap_os_errors("write", file):  # the current folder may have been deleted
        return file.absolute()


def _export_target(game: GameSummary, typed: str | None) -> Path:
    if not typed:
        return _default_file(game)
    # This asks `os.path`, because `Path` raises at a name that is too long, and drops a last `/`.
    target = expand_user_path(typed)
    if os.path.isdir(target):  # noqa: PTH112
        return target / _default_file(game).name
    names_a_folder = os.path.basename(typed) in ("", ".")  # noqa: PTH119
    folder = target if names_a_folder else target.parent
    if not os.path.isdir(folder):  # noqa: PTH112
        raise CommandError(f"There is no folder {folder}.")
    return target


# ---- Reviewing


async def run_review(
    frontend: Frontend, launcher: Launcher, replay: Replay, name: str | None
) -> None:
    """Show a game's review, and any games that are played on from it."""
    session = await open_review(prepare_for_review(replay, name), frontend.by_keys)
    plays_on = await frontend.review(session)
    if plays_on:
        await play_on_from_review(frontend, launcher, session)


def prepare_for_review(replay: Replay, name: str | None) -> Replay:
    """Return the replay, set to judge the named seat. Raise CommandError if it has no review."""
    history = replay.history
    if history.ending is None:
        raise CommandError(f"Game {history.game} is unfinished. Finish it to see its review.")
    if not replay.can_be_reviewed:
        raise CommandError(status.review_is_closed(history.game))
    if name is None:
        return replay
    seats = [seat for seat, seat_name in enumerate(history.names) if is_same_name(seat_name, name)]
    if not seats:
        raise CommandError(
            f"{name} is not in game {history.game}. Choose from {', '.join(history.names)}."
        )
    return replay._replace(own_seats=seats)
