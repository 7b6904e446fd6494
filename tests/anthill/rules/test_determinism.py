"""The same seed and actions give the same game in every process.

Saved games and peers rely on these numbers: if one has to change, so does RULES_VERSION.
"""

import os
import subprocess
import sys
from collections import Counter
from dataclasses import fields
from pathlib import Path

import pytest

from anthill.actions import Ask, Offer
from anthill.board import Yard
from anthill.cards import DECK
from anthill.chance import Chance, seed_from
from anthill.hashing import RULES_VERSION, state_hash
from anthill.options import Options
from anthill.state import Colony, Phase, State
from tests.support.arranged_game import Table, attack
from tests.support.pinned_games import play

# From sha256sum: "abc", then 0 and then 1 as eight big-endian bytes.
STREAM = bytes.fromhex(
    "4b5c6fd314d0d83d29a1e129033092289834a2b50da22f2c0f74177dc3e7525e"
    "4902dec96bf400e2e51b783e520f95dddabcd5c30eb8714f109eeaa7bc3ad349"
)
PINNED = {
    "classic": ("9b50e424ded3595b1457b55aba0ef737", "e9e272550c895d8917727224edaca979"),
    "quick": ("ed315389888400dfadbdc257610dda01", "93904fd49a985a22a6d5f928ecc16f39"),
    "faq": ("2228d5568d6390b42f841c0556cb2c24", "0d32feeabfe650c96412ec88cf68db63"),
}


def test_a_numbered_seed_is_a_hash_of_its_digits():
    assert seed_from(0).hex() == "ff3809822137e51639ac1735b94cb28de7898a0513ada7ca5cbe7815ae265eaf"


def test_the_byte_stream_is_sha256_of_the_seed_and_a_block_number():
    chance = Chance(b"abc")
    assert bytes(chance.below(256) for _ in range(64)) == STREAM


def test_dice_and_squares_match_their_vectors():
    dice = Chance(b"abc")
    squares = Chance(b"abc")
    assert [dice.roll(20) for _ in range(12)] == [16, 13, 12, 12, 1, 9, 17, 2, 2, 2, 6, 2]
    assert [squares.square() for _ in range(6)] == [35, 31, 4, 40, 9, 9]


@pytest.mark.parametrize(("bound", "limit"), [(1, 256), (6, 252), (20, 240), (37, 222), (129, 129)])
def test_bytes_that_would_bias_a_die_are_skipped(bound, limit):
    chance = Chance(b"abc")
    expected = [byte % bound for byte in STREAM if byte < limit]
    assert [chance.below(bound) for _ in expected] == expected
    assert chance.position == 64


@pytest.mark.parametrize("sides", [6, 8, 20])
def test_every_face_comes_up_about_equally(sides):
    chance = Chance(seed_from(0))
    per_face = 1000
    counts = Counter(chance.roll(sides) for _ in range(per_face * sides))
    expected = dict.fromkeys(range(1, sides + 1), per_face)
    assert dict(counts) == pytest.approx(expected, abs=4 * per_face**0.5)


@pytest.mark.parametrize("name", PINNED)
def test_a_fixed_policy_reaches_the_pinned_hashes(name):
    hashes, _ = play(name)
    assert RULES_VERSION == 1
    assert hashes == PINNED[name]


def test_the_pinned_games_meet_every_kind_of_decision():
    assert {ask for name in PINNED for ask in play(name)[1]} == set(Ask)


@pytest.mark.slow
@pytest.mark.parametrize("hash_seed", ["0", "1", "31337"])
def test_the_hashes_do_not_depend_on_pythonhashseed(hash_seed):
    output = subprocess.check_output(
        [sys.executable, "-m", "tests.support.pinned_games"],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        text=True,
        timeout=60,
    )
    assert output.splitlines() == [" ".join([name, *pins]) for name, pins in PINNED.items()]


def test_the_hash_covers_every_field_that_a_rule_reads():
    rolled = Chance(b"loaded")
    rolled.roll(6)
    in_state = {
        "options": Options(grace=True),
        "chance": rolled,
        "colonies": [Colony()],
        "yard": Yard(dry=2),
        "ants": [1] * 64,
        "food": [1] * 64,
        "deck": [],
        "discard": [DECK[0]],
        "rain": 0,
        "first": 1,
        "round": 2,
        "turn": 1,
        "phase": Phase.NEST,
        "ask": Ask.NEST,
        "asked": 1,
        "offers": 1,
        "called": True,
        "offer": Offer(1, DECK[:1]),
        "attack": attack("a1", "b1", 1),
        "overrun": (2,),
        "melded": True,
        "winners": (0,),
    }
    in_colony = {"held": 2, "hand": [DECK[0]], "tokens": (0, 0, 1), "alive": False}
    unhashed = {"events", "refusals", "quiet", "fed"}  # `fed` follows from `food`
    assert set(in_state) == {field.name for field in fields(State)} - unhashed
    assert set(in_colony) == {field.name for field in fields(Colony)}
    for name, value in (in_state | in_colony).items():
        state = Table(overrun=True, regroup=True).state
        before = state_hash(state)
        setattr(state if name in in_state else state.colonies[1], name, value)
        assert state_hash(state) != before, name
