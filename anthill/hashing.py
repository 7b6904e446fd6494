"""The state's canonical encoding, and its hash. docs/protocol.md specifies both."""

import json
from dataclasses import fields
from functools import lru_cache
from hashlib import sha256
from struct import Struct

from anthill.actions import Attack, Offer
from anthill.options import Options
from anthill.state import State

# Stored games hold these hashes. A rule that changes any of them needs a new version.
RULES_VERSION = 1

_SQUARES = Struct(">64I")
_MASKS = Struct(">4Q")
_COLONY = Struct(">Q3I?")  # the mask of its squares, its three token counts, and `alive`


def _encode_numbers(*numbers: int | None) -> bytes:
    """Write numbers in decimal, separated by spaces, with `-` for None."""
    return b" ".join([b"-" if number is None else b"%d" % number for number in numbers])


@lru_cache(maxsize=16)
def encode_options(options: Options) -> bytes:
    """Encode options as, say, `25 rounds, grace`. It reads like English, but is a stored format.

    An option at its default is left out, so that adding one changes no saved game's hashes.
    """
    parts = []
    for option in fields(options):
        name = option.name.replace("_", "-")
        value = getattr(options, option.name)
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
    """Encode the whole state, as a mapping from each field's name to its bytes.

    The fields are kept apart so that, if two players' states differ, the report can name the field.
    """
    options = state.options
    encoded = {
        "options": encode_options(options),
        "chance": state.chance.seed + state.chance.position.to_bytes(8),
        "terrain": _MASKS.pack(*state.yard),
        "ants": _SQUARES.pack(*state.ants),
        "food": _SQUARES.pack(*state.food),
        "deck": bytes(state.deck),
        "discard": bytes(state.discard),
        "rain": _encode_numbers(state.rain),
        "turn": _encode_turn(state),
        "offer": _encode_offer(state.offer),
        "attack": _encode_attack(state.attack),
        "winners": bytes(state.winners or ()),
    }
    # These two fields are encoded only under their house rules, and so change no other game's hash.
    if options.overrun:
        encoded["overrun"] = bytes(state.overrun)
    if options.regroup:
        encoded["melded"] = bytes([state.melded])
    for seat, colony in enumerate(state.colonies):
        encoded[f"colony {seat}"] = _COLONY.pack(colony.held, *colony.tokens, colony.alive)
        encoded[f"hand {seat}"] = bytes(colony.hand)
    return encoded


def _encode_turn(state: State) -> bytes:
    decision = f"{state.phase} {state.ask or '-'} ".encode()
    return decision + _encode_numbers(
        state.first, state.round, state.turn, state.asked, state.offers, state.called
    )


def _encode_offer(offer: Offer | None) -> bytes:
    if offer is None:
        return b""
    return _encode_numbers(offer.rival, offer.kind, offer.level, *offer.cards)


def _encode_attack(attack: Attack | None) -> bytes:
    if attack is None:
        return b""
    return _encode_numbers(attack.source, attack.target, attack.card)


def state_hash(state: State) -> bytes:
    """Return a 16-byte hash of everything in the state that a rule reads."""
    parts = [len(part).to_bytes(2) + part for part in encode(state).values()]
    return sha256(b"".join(parts)).digest()[:16]
