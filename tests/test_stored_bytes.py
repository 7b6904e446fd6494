"""What is stored and signed must not follow the words of the source."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest

from anthill import Options
from anthill.hashing import encode_options
from tests.support.commands import ROOT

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
def test_options_are_hashed_as_release_1_hashed_them(options, stored):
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
    assert len(encoded) == 4 and b"as published" not in encoded
    assert encode_options(Later()) == b"as published"


def test_saves_open_after_classes_are_renamed_and_a_sentence_is_reworded(tmp_path):
    stored = "Opening|Written|Promised|Handover|Leave|Vote|Meld|Discard|Offer|Concede"
    for package in ("anthill", "net", "tui"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for path in tmp_path.rglob("*.py"):
        source = re.sub(rf'(?<!")\b({stored})\b(?!")', r"\1Renamed", path.read_text("utf-8"))
        if path.name == "options.py":
            source = source.replace("as published", "by the book").replace(' rounds"', ' laps"')
        path.write_text(source, "utf-8")
    script = """if True:
        import sys, anthill, tui.cli
        assert str(anthill.Options()) == "by the book" and anthill.MeldRenamed
        sys.exit(max(tui.cli.main(["replay", path, "--verify"]) for path in sys.argv[1:]))
    """
    done = subprocess.run(
        [sys.executable, "-c", script, *SAMPLES], cwd=tmp_path, capture_output=True
    )
    assert done.stdout.count(b"is sound") == len(SAMPLES), done.stderr
