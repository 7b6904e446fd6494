"""`anthill replay`: finding a record, and the flags `--verify` and `--json`.

A *record* is the file that holds a game's signed move log. It has a *torn tail* if its last entry
is incomplete, as after a crash during a write.
"""

from pathlib import Path

from anthill.board import SQUARES, square_name
from anthill.events import Rolled
from anthill.state import Colony, Phase, State
from net.session import History, Home, open_replay, parse_game_id
from net.storage.files import expand_user_path, is_file
from tui.console.output import emit, print_error, say
from tui.errors import CommandError
from tui.jsonl import emit_over, phase_fields
from tui.text import words


def find_record(target: str | None) -> Path:
    """Return the record that a file name or a game id stands for. None means the last game."""
    game_id = parse_game_id(target)
    if target is not None and is_file(target):
        return Path(target)
    if target is not None and not game_id:
        return expand_user_path(target)
    return _find_saved_record(game_id)


def _find_saved_record(game_id: str) -> Path:
    """Return the record of this saved game, or with no id, of the most recently played one.

    A record saved by a player is preferred to one saved by a watcher.
    """
    home = Home()
    saved = home.saved(game_id or "*")
    if not saved:
        wanted = f"file or game {game_id}" if game_id else "game"
        raise CommandError(f"There is no {wanted} in {home.games}.")
    seats = [seat for seat in saved if not seat.watching]
    if not seats:
        return saved[0].folder.record
    records = [seat.folder.record for seat in seats if seat.game == seats[0].game]
    if len(records) > 1 and not open_replay(records[0]).can_be_reviewed:
        lines = ["Each of these files shows one player's hand. Name yours:", *map(str, records)]
        raise CommandError("\n  ".join(lines))
    return records[0]


def _torn_notice(path: Path, history: History) -> str:
    return f"{path} was cut short. It is complete up to entry {history.length}."


def verify(path: Path) -> None:
    """Check a whole record, and print a summary of it. One with a torn tail is an error."""
    replay = open_replay(path)
    history = replay.history
    if replay.torn:
        raise CommandError(_torn_notice(path, history))
    summary = (
        f"Game {history.game} is intact: {history.length} signed entries, "
        f"{len(history.phases())} phases. {_describe_result(history)}, in round {history.round}."
    )
    if history.take_backs:
        summary += f" It had {words.count(history.take_backs, 'take-back')}."
    say(summary)


def _describe_result(history: History) -> str:
    if not history.ending:
        return "Unfinished"
    winners = [history.names[seat] for seat in history.ending.winners]
    if len(winners) > 1:
        return f"Drawn by {words.listed(winners)}"
    return f"Won by {words.listed(winners)}"


def print_json(path: Path) -> None:
    """Play a record through, and print the state at the end of each phase."""
    replay = open_replay(path)
    history = replay.history
    phase_ends = iter(history.phases())
    # The seats whose hands may be shown. The loop below updates this, and -1 means the set-up.
    open_seats = replay.seats_shown_during(-1)

    def emit_phase(state: State) -> None:
        seats = [
            _seat_fields(history.names[seat], colony, show_hand=seat in open_seats)
            for seat, colony in enumerate(state.colonies)
        ]
        emit(
            "phase",
            **phase_fields(next(phase_ends)),
            rolls=_event_rolls(state),
            rain=state.rain is not None,
            deck=len(state.deck),
            discard=[str(card) for card in state.discard],
            squares=_square_fields(state),
            seats=seats,
        )

    game = history.new_game(emit_phase)
    for number, action in enumerate(history.actions):
        open_seats = replay.seats_shown_during(number)
        game.advance(action)
    if history.ending:
        emit_over(history)
    if replay.torn:
        print_error(_torn_notice(path, history))


def _event_rolls(state: State) -> list[int]:
    """Return the rolls of the Event phase that has just ended, or none after any other phase."""
    if state.phase is not Phase.EVENT:
        return []
    # `state.events` covers the current action, so it cannot hold the rolls of two Event phases: a
    # Worker phase lies between them, and always needs an action of its own.
    return [event.roll for event in state.events if isinstance(event, Rolled)]


def _seat_fields(name: str, colony: Colony, show_hand: bool) -> dict[str, object]:
    hand = [str(card) for card in colony.hand] if show_hand else None
    food, dig, breed = colony.tokens
    return {"name": name, "hand": hand, "food": food, "dig": dig, "breed": breed}


def _square_fields(state: State) -> dict[str, object]:
    """Describe each square that has anything on it, under its name."""
    return {
        square_name(square): {
            "terrain": state.yard.at(square),
            "owner": state.owner(square),
            "ants": state.ants[square],
            "food": state.food[square],
        }
        for square in SQUARES
        if state.ants[square] or state.food[square] or state.yard.at(square)
    }
