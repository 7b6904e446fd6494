"""The state's canonical encoding, and its hash. docs/protocol.md specifies both."""

import json
from dataclasses import fields
from functools import lru_cache
from hashlib import sha256
from struct import Struct

from anthill.options import Options
from anthill.state import State

# Stored games hold these hashes. A rule that changes any of them needs a new version.
RULES_VERSION = 1

_SQUARES = Struct(">64I")
_MASKS = Struct(">4Q")
_COLONY = Struct(">Q3I?")


def _numbers(*numbers: int | None) -> bytes:
    return b" ".join([b"-" if number is None else b"%d" % number for number in numbers])


@lru_cache(maxsize=16)
def encode_options(options: Options) -> bytes:
    """Such as `25 rounds, grace`. It reads like English, but it is a stored format.

    An option at its default is left out, so that adding one changes no saved game's hashes.
    """
    parts = []
    for option in fields(options):
        name, value = option.name.replace("_", "-"), getattr(options, option.name)
        if value == option.default:
            continue
        if name == "rounds":
            parts.append("1 round" if value == 1 else f"{value} rounds")
        elif value is True:
            parts.append(name)
        else:
            parts.append(f"{name}={json.dumps(value, sort_keys=True)}")
    return (", ".join(parts) or "as published").encode()


def encode(state: State) -> dict[str, bytes]:
    """The whole state, field by field, so that a desync can name what differs."""
    options, offer, attack = state.options, state.offer, state.attack
    turn = (state.first, state.round, state.turn, state.asked, state.offers, state.called)
    encoded = {
        "options": encode_options(options),
        "chance": state.chance.seed + state.chance.position.to_bytes(8),
        "terrain": _MASKS.pack(*state.yard),
        "ants": _SQUARES.pack(*state.ants),
        "food": _SQUARES.pack(*state.food),
        "deck": bytes(state.deck),
        "discard": bytes(state.discard),
        "rain": _numbers(state.rain),
        "turn": f"{state.phase} {state.ask or '-'} ".encode() + _numbers(*turn),
        "offer": _numbers(offer.rival, offer.kind, offer.level, *offer.cards) if offer else b"",
        "attack": _numbers(attack.source, attack.target, attack.card) if attack else b"",
        "winners": bytes(state.winners or ()),
    }
    if options.overrun:
        encoded["overrun"] = bytes(state.overrun)
    if options.regroup:
        encoded["melded"] = bytes([state.melded])
    for seat, colony in enumerate(state.colonies):
        encoded[f"colony {seat}"] = _COLONY.pack(colony.held, *colony.tokens, colony.alive)
        encoded[f"hand {seat}"] = bytes(colony.hand)
    return encoded


def state_hash(state: State) -> bytes:
    parts = [len(part).to_bytes(2) + part for part in encode(state).values()]
    return sha256(b"".join(parts)).digest()[:16]
