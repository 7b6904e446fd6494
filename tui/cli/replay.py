"""`anthill replay --verify` and `--json`."""

from pathlib import Path

from anthill.board import SQUARES, square_name
from anthill.events import Rolled
from anthill.state import Phase, State
from net.session import History, Home, open_replay, typed_game_id
from net.storage.files import expand_user_path, is_file
from tui.console.output import emit, print_error, say
from tui.errors import CommandError
from tui.jsonl import emit_over, phase_fields
from tui.text import words


def find_record(target: str | None) -> Path:
    """A file, or else the record of one of our games."""
    game, home = typed_game_id(target), Home()
    if target is not None and is_file(target):
        return Path(target)
    if target is not None and not game:
        return expand_user_path(target)
    saved = home.saved(game or "*")
    if not (seats := [seat for seat in saved if not seat.watching] or saved[:1]):
        raise CommandError(
            f"There is no {f'file or game {game}' if game else 'game'} in {home.games}."
        )
    records = [seat.folder.record for seat in seats if seat.game == seats[0].game]
    if len(records) > 1 and not open_replay(records[0]).can_be_reviewed:
        raise CommandError(
            "\n  ".join(["Each record shows its own hand. Name yours:", *map(str, records)])
        )
    return records[0]


def _torn_notice(path: Path, history: History) -> str:
    return f"{path} has a torn tail. It is whole up to entry {history.length}."


def verify(path: Path) -> None:
    history, _, torn, _ = open_replay(path)
    if torn:
        raise CommandError(_torn_notice(path, history))
    result = "Unfinished"
    if history.ending:
        winners = [history.names[seat] for seat in history.ending.winners]
        result = f"{'Drawn by' if len(winners) > 1 else 'Won by'} {words.listed(winners)}"
    taken_back = f" It had {words.count(history.take_backs, 'take-back')}."
    say(
        f"Game {history.game} is sound: {history.length} signed entries, "
        f"{len(history.phases())} phases. {result}, in round {history.round}."
        + (taken_back if history.take_backs else "")
    )


def print_json(path: Path) -> None:
    replay = open_replay(path)
    history, torn, shown = replay.history, replay.torn, replay.open_during(-1)
    ends = iter(history.phases())

    def phase_ended(state: State) -> None:
        # One action never ends two Event phases: a Worker phase lies between, and always asks.
        rolls = [event.roll for event in state.events if isinstance(event, Rolled)]
        emit(
            "phase",
            **phase_fields(next(ends)),
            rolls=rolls if state.phase is Phase.EVENT else [],
            rain=state.rain is not None,
            deck=len(state.deck),
            discard=[str(card) for card in state.discard],
            squares=_squares(state),
            seats=[
                {
                    "name": history.names[seat],
                    "hand": [str(card) for card in colony.hand] if seat in shown else None,
                    **dict(zip(("food", "dig", "breed"), colony.tokens, strict=True)),
                }
                for seat, colony in enumerate(state.colonies)
            ],
        )

    game = history.new_game(phase_ended)
    for number, action in enumerate(history.actions):
        shown = replay.open_during(number)
        game.advance(action)
    if history.ending:
        emit_over(history)
    if torn:
        print_error(_torn_notice(path, history))


def _squares(state: State) -> dict[str, object]:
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
