"""What is stored and signed must not change when names and wording in the source do."""

import json
from dataclasses import dataclass

import pytest

from anthill import Options, __version__
from anthill.actions import Defend
from anthill.hashing import encode_options
from net.protocol.wire import codec
from tests.support.commands import ROOT
from tests.tools import shapes

SAMPLES = sorted((ROOT / "tests/samples").glob("*/*.anthill"))
EVERYTHING = Options(rounds=25, march=True, long_fights=True, grace=True, fair_start=True)


@pytest.mark.parametrize(
    ("options", "stored"),
    [
        (Options(), b"as published"),
        (Options(rounds=1), b"1 round"),
        (Options(grace=True), b"grace"),
        (EVERYTHING, b"25 rounds, march, long-fights, grace, fair-start"),
    ],
)
def test_options_are_hashed_as_version_1_hashed_them(options, stored):
    assert encode_options(options) == stored


def test_an_option_of_any_type_is_hashed_unless_it_is_at_its_default():
    @dataclass(frozen=True, kw_only=True)
    class Later(Options):
        hand_limit: int = 7
        weather: str = "mild"
        corners: tuple = ()
        scouting: bool = True

    changes = {"hand_limit": 0, "weather": "wet", "corners": (1, 2), "scouting": False}
    encoded = {encode_options(Later(**{name: value})) for name, value in changes.items()}
    assert len(encoded) == 4
    assert b"as published" not in encoded
    assert encode_options(Later()) == b"as published"


def test_a_shape_that_changed_since_the_last_release_has_a_higher_number():
    released = json.loads(shapes.RELEASED.read_bytes())
    assert not shapes.to_raise(released), "raise these, so that the last release says to update"
    assert released["release"] == __version__, "run `python -m tests.tools.shapes`"


@pytest.mark.parametrize("changed", [Options, Defend, "presets"])
def test_a_new_field_or_preset_needs_both_numbers_raised(changed, monkeypatch):
    released = shapes.current()
    assert not shapes.to_raise(released)
    if changed == "presets":
        monkeypatch.setattr("anthill.options.PRESETS", ("classic", "new"))
    else:
        monkeypatch.setitem(changed.__annotations__, "new", bool)
    assert shapes.to_raise(released) == ["FORMAT_VERSION", "PROTOCOL_VERSION"]
    monkeypatch.setattr(shapes, "FORMAT_VERSION", shapes.FORMAT_VERSION + 1)
    assert shapes.to_raise(released) == ["PROTOCOL_VERSION"]


@pytest.fixture
def renamed_classes():
    """Every class that is stored under a tag has another name, and the codec is built afresh."""
    names = {stored_class: stored_class.__name__ for stored_class in codec._TAGS}
    for stored_class, name in names.items():
        stored_class.__name__ = f"{name}Renamed"
    codec._codec_for.cache_clear()
    yield
    for stored_class, name in names.items():
        stored_class.__name__ = name


def test_saves_open_after_classes_are_renamed_and_a_sentence_is_reworded(
    renamed_classes, monkeypatch, cli
):
    monkeypatch.setattr(Options, "__str__", lambda options: "by the book")
    encode_options.cache_clear()
    assert Defend.__name__ == "DefendRenamed"
    assert SAMPLES
    for sample in SAMPLES:
        assert "is intact" in cli("replay", str(sample), "--verify").stdout
