"""What a desync leaves behind: a sentence for the screen, and a report for whoever mends it."""

import json
import platform
from pathlib import Path

from anthill import __version__
from net.protocol.lockstep.peer import Peer
from net.storage.seat import reported, write_private


def _who(peer: Peer, player: int | None) -> str:
    return "this watcher" if player is None else peer.record.name_of(player)


def explain(peer: Peer) -> str:
    desync = peer.desync
    assert desync is not None
    turn = "" if desync.seat is None else f" of {peer.plan.names[desync.seat]}'s turn"
    odd = [_who(peer, player) for player in desync.odd]
    who = f"{odd[0]} differs from the rest" if len(odd) == 1 else f"{' and '.join(odd)} differ"
    return (
        f"Play has stopped: the games first differ in round {desync.round}, "
        f"in the {desync.phase} phase{turn}. {who}, in: {', '.join(desync.fields) or 'length'}."
    )


def write_report(peer: Peer, record: Path) -> Path:
    """Names and hashes only: no hand and no key, so it is safe to pass on."""
    desync = peer.desync
    assert desync is not None
    report = {
        "game": peer.game,
        "release": __version__,
        "python": platform.python_version(),
        "record": str(record),
        "round": desync.round,
        "seat": desync.seat,
        "phase": desync.phase,
        "fields": desync.fields,
        "differs": [_who(peer, player) for player in desync.odd],
        "hashes": {
            _who(peer, player): step and {name: digest.hex() for name, digest in step.fields}
            for player, step in desync.steps.items()
        },
    }
    path = record.with_name("desync.json")
    with reported("write", path):
        write_private(path, json.dumps(report, indent=2).encode())
    return path
