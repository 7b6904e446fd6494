"""`anthill games` with no screen: the list, `export` and `delete`; and `anthill review --json`."""

from datetime import UTC, datetime
from pathlib import Path

from net.session import (
    AutoplayConfig,
    GameSummary,
    Home,
    LanConfig,
    Launcher,
    open_replay,
    typed_game_id,
)
from net.storage.files import is_file
from net.text import same_name
from tui.cli.arguments import Arguments
from tui.cli.replay import find_record
from tui.console.output import emit, print_error, say, say_verbatim
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.background import check_expert
from tui.flows.frontend import Frontend
from tui.flows.saved_games import my_games
from tui.flows.saved_games.deleting import delete_game
from tui.flows.saved_games.game_list import GameList
from tui.plain.frontend import PlainFrontend
from tui.settings import Settings
from tui.text import games as text
from tui.text import words


def print_list(args: Arguments) -> None:
    games = GameList(Home(), args.name)
    unread = games.saved_games.read_uncached()
    for game in games.saved_games.games:
        game = game if game.known else next(unread)
        if not (games.is_listed(game) and (game.seats or game.trouble)):
            continue
        if args.json:
            _emit(game, args.name)
        else:
            say(text.line(game), args.ascii)
    if not args.json:
        say("\n".join(games.records()) or text.NO_GAMES, args.ascii)


def _emit(game: GameSummary, name: str | None) -> None:
    played = datetime.fromtimestamp(game.played // 10**9, UTC).isoformat()
    seats = [seat for seat in game.seats if name is None or same_name(game.names[seat], name)]
    for seat in [*seats, *([] if seats else [None])]:
        emit(
            "game",
            game=game.game,
            names=game.names,
            seat=seat,
            rules=game.preset or None,
            rounds=game.round,
            winners=game.winners,
            result=None if seat is None else game.outcomes[game.seats.index(seat)],
            played=played,
            record=str(game.folder.record),
            copy_of=game.copy_of or None,
            take_backs=game.take_backs,
            desync=game.desynced,
            damaged=game.trouble or None,
        )


async def export_or_delete(args: Arguments) -> None:
    if args.game is None:
        args.usage_error(f"name the game to {args.action}: `anthill games` lists them")
    if args.action == "delete" and args.file:
        args.usage_error("delete takes one game")
    if args.json:
        args.usage_error(f"--json is for the list, and not for {args.action}")
    frontend, games = PlainFrontend(Settings(), args.ascii), GameList(Home(), args.name)
    try:
        game = await _named_game(frontend, games, args)
        if args.action == "export":
            for warning in text.export_warnings(game):
                print_error(warning)
            say_verbatim(f"Exported to {await my_games.export(frontend, games, game, args.file)}")
        else:
            launcher = Launcher(game.name, Home(), AutoplayConfig(), LanConfig(args.bind))
            report = await delete_game(
                frontend, launcher, games.saved_games, game, ask=not args.yes
            )
            if report:
                say(report, args.ascii)
    except EOFError:
        raise CommandError("Nothing was done: nobody answered. For delete, add --yes.") from None
    except CancelledByPlayerError:
        pass


async def _named_game(frontend: Frontend, games: GameList, args: Arguments) -> GameSummary:
    game_id, asks = typed_game_id(args.game), frontend.audience.confirms
    list(games.saved_games.read_uncached("" if asks else game_id) if game_id else ())
    if not (seats := [game for game in games.rows if game.game == game_id]):
        whose = f" of {args.name}'s" if args.name else ""
        raise CommandError(f"There is no game {args.game}{whose} here. `anthill games` lists them.")
    owners = [words.listed(seat.players) if seat.players else "a damaged one" for seat in seats]
    if len(seats) == 1:
        if asks and not args.yes:
            await my_games.check_owner(frontend, games, seats[0])
        return seats[0]
    if not asks:
        raise CommandError(f"This account has {words.listed(owners)} in it. Add --name.")
    return seats[await frontend.choose("Which seat is yours?", owners)]


def record_to_review(target: str | None, name: str | None) -> Path:
    """By default, the last game that was finished: by that name's owner, or else against them."""
    if target is not None and (is_file(target) or not typed_game_id(target)):
        return find_record(target)
    shelf, wanted = GameList(Home(), None).saved_games, typed_game_id(target)
    unread, against = shelf.read_uncached(wanted), None
    for game in (game for game in shelf.games if wanted in ("", game.game)):
        game = game if game.known else next(unread)
        if game.winners is not None and game.seats:
            if target or name is None or any(same_name(name, each) for each in game.players):
                return game.folder.record
            if any(same_name(name, each) for each in game.names):
                against = against or game.folder.record
    if target is None and against is None:
        whose = f" of {name}'s" if name else ""
        raise CommandError(f"There is no finished game{whose} in {Home().games}.")
    return against or find_record(target)


def print_review(args: Arguments) -> None:
    check_expert()
    from tui.flows.review.session import ReviewSession  # these two load numpy
    from tui.text.review import what_happened

    replay = open_replay(record_to_review(args.file, args.name))
    reviewing = ReviewSession(my_games.reviewable(replay, args.name))
    list(reviewing.chart())
    for turn in reviewing.turns:
        emit("chances", round=turn.round, seat=turn.seat, chances=[round(c, 4) for c in turn.after])
    for point in reviewing.points:
        turn = point.turn
        emit(
            "moment",
            round=turn.round,
            seat=turn.seat,
            cause="choice" if point.cause.is_choice else "luck",
            swing=round(turn.swings[turn.seat], 4),
            text=f"{what_happened(point, reviewing.names_at(point))}.",
        )
    for seat in range(len(reviewing.names)):
        reviewing.seat = seat
        list(reviewing.judge())
        emit("accuracy", seat=seat, loss=reviewing.loss and round(reviewing.loss, 3))
