"""Begins a challenge's game with nobody connected, by doing what its lobby would have done."""

import os

from anthill.hashing import RULES_VERSION
from net.club.challenges import Challenge
from net.club.members import Club
from net.protocol.lobby.host import with_bot
from net.protocol.record.dice import SecretChains
from net.protocol.record.file_format import Opening
from net.protocol.record.header import SHARE_BYTES, Header, Plan, Pledge, Seat, Terms, commitment
from net.protocol.wire import codec
from net.protocol.wire.keys import Key


def write_first_records(club: Club, challenge: Challenge) -> None:
    """Give each member a folder for the game, with a new key and a record that has no moves."""
    keys = [Key() for _ in challenge.parties]
    header = _signed_header(_plan(challenge, keys), keys)
    # Every key is saved before any record, because one record is enough to make the game real.
    folders = []
    for member, key in zip(challenge.members, keys, strict=True):
        folders.append(club.home_of(member).new_seat(challenge.game, key))
    for folder, key in zip(folders, keys, strict=True):
        folder.append([Opening(header, key.public)])
        folder.release()


def _plan(challenge: Challenge, keys: list[Key]) -> Plan:
    seats = [
        Seat(party.name, key.public) for party, key in zip(challenge.parties, keys, strict=True)
    ]
    terms = challenge.terms
    plan = Plan(challenge.game, tuple(seats), terms.preset, terms.extras)
    for level in terms.bots:
        plan = with_bot(plan, level)
    return plan


def _signed_header(plan: Plan, keys: list[Key]) -> Header:
    shares = {key: os.urandom(SHARE_BYTES) for key in keys}
    terms = Terms(
        rules=RULES_VERSION,
        plan=plan,
        keys=tuple(key.public for key in keys),
        commitments=tuple(commitment(key.public, shares[key]) for key in keys),
        chain_ends=tuple(SecretChains(key, shares[key]).end() for key in keys),
    )
    packed = codec.pack(terms)
    return Header(packed, tuple(Pledge.make(key, shares[key], packed) for key in keys))
