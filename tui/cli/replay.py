"""`anthill replay --verify` and `--json`."""

from pathlib import Path

from anthill.board import SQUARES, square_name
from anthill.events import Rolled
from anthill.state import Phase, State
from net.errors import TableError
from net.protocol.record.chain import PhaseEnd, Record
from net.protocol.record.file_format import Saved
from net.protocol.record.header import typed_game_id
from net.storage.home import Home
from net.storage.seat import read_record
from tui.console.output import complain, emit, say
from tui.text import words


def phase_fields(end: PhaseEnd) -> dict[str, object]:
    return {"round": end.round, "seat": end.seat, "phase": end.phase, "hash": end.hash.hex()}


def emit_over(record: Record) -> None:
    last = record.phases[-1]
    emit("over", winners=record.state.winners, rounds=last.round, hash=last.hash.hex())


def find_record(target: str | None) -> Path:
    """A file, or else the record of one of our games."""
    game, home = typed_game_id(target), Home()
    if target is not None and (Path(target).exists() or not game):
        return Path(target)
    saved = home.saved(game or "*")
    if not (seats := [seat for seat in saved if not seat.watching] or saved[:1]):
        raise TableError(
            f"There is no {f'file or game {game}' if game else 'game'} in {home.games}."
        )
    records = [seat.folder.record for seat in seats if seat.folder.game == seats[0].folder.game]
    if len(records) > 1 and not read_record(records[0]).record.state.winners:
        raise TableError(
            "\n  ".join(["Each record shows its own hand. Name yours:", *map(str, records)])
        )
    return records[0]


def torn_notice(path: Path, saved: Saved) -> str:
    return f"{path} has a torn tail. It is whole up to entry {saved.record.length}."


def verify(path: Path) -> None:
    saved = read_record(path)
    if saved.torn:
        raise TableError(torn_notice(path, saved))
    record, state = saved.record, saved.record.state
    winners = words.listed(record.plan.names[seat] for seat in state.winners or ())
    ending = f"{'Drawn by' if len(state.winners or ()) > 1 else 'Won by'} {winners}"
    say(
        f"Game {record.plan.game} is sound: {record.length} signed entries, "
        f"{len(record.phases)} phases. "
        f"{ending if state.winners else 'Unfinished'}, in round {state.round}."
    )


def print_json(path: Path) -> None:
    saved = read_record(path)
    record, shown = saved.record, saved.open_seats
    ends = iter(record.phases)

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
                    "name": record.plan.names[seat],
                    "hand": [str(card) for card in colony.hand] if seat in shown else None,
                    **dict(zip(("food", "dig", "breed"), colony.tokens, strict=True)),
                }
                for seat, colony in enumerate(state.colonies)
            ],
        )

    game = record.new_game(phase_ended)
    for action in record.actions:
        game.apply(action)
    if record.state.winners:
        emit_over(record)
    if saved.torn:
        complain(torn_notice(path, saved))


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
