"""`anthill review`: finding the game to review, and printing its review as JSON."""

from collections.abc import Iterable
from pathlib import Path

from net.session import Home, SavedGames, open_replay, parse_game_id
from net.storage.files import is_file
from net.text import is_same_name
from tui.cli.arguments import Arguments
from tui.cli.games import read_summaries
from tui.cli.replay import find_record
from tui.console.output import emit
from tui.errors import CommandError
from tui.flows.background import check_expert
from tui.flows.saved_games import my_games


def find_record_to_review(target: str | None, name: str | None) -> Path:
    """Return the move log that a file name or game id stands for, or the last finished game's."""
    if target is None:
        return _find_last_finished(name)
    game_id = parse_game_id(target)
    if game_id and not is_file(target):
        for game in read_summaries(SavedGames(Home()), game_id):
            if game.winners is not None and game.seats:
                return game.folder.record
    return find_record(target)


def _find_last_finished(name: str | None) -> Path:
    """Return the last game that `name` finished here, or else the last one played against them."""
    played_against = None
    for game in read_summaries(SavedGames(Home())):
        if game.winners is None or not game.seats:
            continue
        if name is None or _is_among(name, game.players):
            return game.folder.record
        if played_against is None and _is_among(name, game.names):
            played_against = game.folder.record
    if played_against is None:
        whose = f" of {name}'s" if name else ""
        raise CommandError(f"There is no finished game{whose} in {Home().games}.")
    return played_against


def _is_among(name: str, names: Iterable[str]) -> bool:
    return any(is_same_name(name, other) for other in names)


def print_json(args: Arguments) -> None:
    """Print each turn's chances of winning, then the turning points, then each seat's accuracy."""
    check_expert()
    # This loads numpy, so it is imported only once that is known to work.
    from tui.flows.review.session import ReviewSession

    replay = open_replay(find_record_to_review(args.file, args.name))
    session = ReviewSession(my_games.prepare_for_review(replay, args.name))
    list(session.chart())  # a generator, which does its work in steps
    for turn in session.turns:
        chances = [round(chance, 4) for chance in turn.after]
        emit("chances", round=turn.round, seat=turn.seat, chances=chances)
    for point in session.points:
        turn = point.turn
        headline, *log = session.tell(point)
        emit(
            "moment",
            round=turn.round,
            seat=turn.seat,
            cause="choice" if point.is_choice else "luck",
            swing=round(turn.swings[turn.seat], 4),
            text=f"{headline} {'; '.join(log)}.",
        )
    for seat in range(len(session.names)):
        session.seat = seat
        list(session.judge())
        loss = session.loss
        if loss is not None:
            loss = round(loss, 3)
        emit("accuracy", seat=seat, loss=loss)
