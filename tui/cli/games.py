"""`anthill games` with no screen: printing the list, and the actions `export` and `delete`."""

from collections.abc import Iterator
from datetime import UTC, datetime

from net.session import (
    AutoplayConfig,
    GameSummary,
    Home,
    LanConfig,
    Launcher,
    SavedGames,
    parse_game_id,
)
from net.text import is_same_name
from tui.cli.arguments import Arguments
from tui.console.output import emit, print_error, say, say_verbatim
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.frontend import Frontend
from tui.flows.saved_games import my_games
from tui.flows.saved_games.deleting import delete_game
from tui.flows.saved_games.game_list import GameList
from tui.plain.frontend import PlainFrontend
from tui.settings import Settings
from tui.text import games as text
from tui.text import words

_NANOSECONDS_PER_SECOND = 10**9


def read_summaries(saved_games: SavedGames, game_id: str = "") -> Iterator[GameSummary]:
    """Yield the summary of each saved seat, or of one game's seats, the newest first.

    A saved seat is one player's folder for one game. If its summary is not cached, its record (the
    move log) is read only when the iteration reaches it.
    """
    newly_read = saved_games.read_uncached(game_id)
    for game in saved_games.games:
        if game_id and game.game != game_id:
            continue
        if game.is_read:
            yield game
        else:
            yield next(newly_read)


def print_list(args: Arguments) -> None:
    """Print a line for each saved game, and then each player's wins and losses."""
    games = GameList(Home(), args.name)
    for game in read_summaries(games.saved_games):
        was_only_watched = not game.seats and not game.read_error
        if was_only_watched or not games.is_listed(game):
            continue
        if args.json:
            _emit_game(game, args.name)
        else:
            say(text.describe_in_one_line(game), args.ascii)
    if not args.json:
        say("\n".join(games.win_loss_lines()) or text.NO_GAMES, args.ascii)


def _emit_game(game: GameSummary, name: str | None) -> None:
    """Print a JSON line for each of our seats in a game, or one with no seat if it is damaged."""
    seats = [seat for seat in game.seats if name is None or is_same_name(game.names[seat], name)]
    for seat in seats:
        outcome = game.outcomes[game.seats.index(seat)]
        _emit_seat(game, seat, outcome)
    if not seats:
        _emit_seat(game, seat=None, outcome=None)


def _emit_seat(game: GameSummary, seat: int | None, outcome: str | None) -> None:
    played = datetime.fromtimestamp(game.played // _NANOSECONDS_PER_SECOND, UTC)
    emit(
        "game",
        game=game.game,
        names=game.names,
        seat=seat,
        rules=game.preset or None,
        rounds=game.round,
        winners=game.winners,
        result=outcome,
        played=played.isoformat(),
        record=str(game.folder.record),
        copy_of=game.copy_of or None,
        take_backs=game.take_backs,
        desync=game.desynced,
        damaged=game.read_error or None,
    )


async def export_or_delete(args: Arguments) -> None:
    """Carry out `anthill games export` or `anthill games delete`."""
    _check_usage(args)
    frontend = PlainFrontend(Settings(), args.ascii)
    games = GameList(Home(), args.name)
    try:
        game = await _find_named_game(frontend, games, args)
        if args.action == "export":
            await _export(frontend, games, game, args)
        else:
            await _delete(frontend, games, game, args)
    except EOFError:
        raise CommandError("Nothing was done: nobody answered. For delete, add --yes.") from None
    except CancelledByPlayerError:
        pass


def _check_usage(args: Arguments) -> None:
    if args.game is None:
        args.usage_error(f"name the game to {args.action}: `anthill games` lists them")
    if args.action == "delete" and args.file:
        args.usage_error("delete takes one game")
    if args.json:
        args.usage_error(f"--json is for the list, and not for {args.action}")


async def _export(frontend: Frontend, games: GameList, game: GameSummary, args: Arguments) -> None:
    for warning in text.export_warnings(game):
        print_error(warning)
    path = await my_games.export(frontend, games, game, args.file)
    say_verbatim(f"Exported to {path}")


async def _delete(frontend: Frontend, games: GameList, game: GameSummary, args: Arguments) -> None:
    launcher = Launcher(game.name, Home(), AutoplayConfig(), LanConfig(args.bind))
    report = await delete_game(frontend, launcher, games.saved_games, game, ask=not args.yes)
    if report:
        say(report, args.ascii)


async def _find_named_game(frontend: Frontend, games: GameList, args: Arguments) -> GameSummary:
    """Return our seat in the game that the command names, asking which if there are several."""
    game_id = parse_game_id(args.game)
    may_ask = frontend.audience.confirms
    if game_id:
        # `check_owner` needs the players' names from every saved game, so if it may be called, all
        # the games are read. An empty id means all of them.
        list(games.saved_games.read_uncached("" if may_ask else game_id))
    seats = [game for game in games.rows if game.game == game_id]
    if not seats:
        whose = f" of {args.name}'s" if args.name else ""
        raise CommandError(f"There is no game {args.game}{whose} here. `anthill games` lists them.")
    if len(seats) == 1:
        if may_ask and not args.yes:
            await my_games.check_owner(frontend, games, seats[0])
        return seats[0]
    owners = [_describe_owner(seat) for seat in seats]
    if not may_ask:
        raise CommandError(
            f"That game has seats for {words.listed(owners)}. Choose one with --name."
        )
    chosen = await frontend.choose("Which seat is yours?", owners)
    return seats[chosen]


def _describe_owner(seat: GameSummary) -> str:
    if not seat.players:
        return "a damaged one"
    return words.listed(seat.players)
