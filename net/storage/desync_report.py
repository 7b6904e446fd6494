"""What a desync leaves behind, for whoever mends it."""

import json
import platform
from pathlib import Path
from typing import NamedTuple

from anthill import __version__
from anthill.state import Phase
from net.protocol.lockstep.desync import Desync
from net.protocol.record.chain import Record
from net.storage.files import reported, write_private


class DesyncReport(NamedTuple):
    """Where the games first differ."""

    round: int
    seat: int | None
    phase: Phase
    fields: list[str]
    odd: list[str]  # the names of those whose game differs from most
    path: Path


def write_report(record: Record, desync: Desync, record_path: Path) -> DesyncReport:
    """Names and hashes only: no hand and no key, so it is safe to pass on."""

    def name(player: int | None) -> str:
        return "this watcher" if player is None else record.name_of(player)

    odd = [name(player) for player in desync.odd]
    report = {
        "game": record.plan.game,
        "release": __version__,
        "python": platform.python_version(),
        "record": str(record_path),
        "round": desync.round,
        "seat": desync.seat,
        "phase": desync.phase,
        "fields": desync.fields,
        "differs": odd,
        "hashes": {
            name(player): step and {field: digest.hex() for field, digest in step.fields}
            for player, step in desync.steps.items()
        },
    }
    path = record_path.with_name("desync.json")
    with reported("write", path):
        write_private(path, json.dumps(report, indent=2).encode())
    return DesyncReport(desync.round, desync.seat, desync.phase, desync.fields, odd, path)
