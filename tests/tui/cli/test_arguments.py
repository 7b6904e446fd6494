"""The flags of each command, and what wrong usage is told."""

import re
import sys
from dataclasses import fields

import pytest

from anthill.options import HOUSE_RULES
from tui.cli import arguments

RELEASED_RULES = ("march", "long_fights", "grace", "fair_start", "even_yard", "mercy")
HOUSE_FLAGS = (f"--{name.replace('_', '-')}" for name in {*RELEASED_RULES, *HOUSE_RULES})
RULES = f"--rules --rounds --seed {' '.join(HOUSE_FLAGS)}"
TABLE = f"{RULES} --players --bots --first --timer"
SEAT = "--name --autoplay --pace --json --ascii --plain"
LAN = "--bind --port --password --patience"
PROMISED = {
    "play": f"{TABLE} {SEAT} --humans --names",
    "host": f"{TABLE} {SEAT} {LAN} --ssh --open",
    "join": f"{SEAT} {LAN} --watch",
    "resume": f"{SEAT} {LAN} --ssh --open",
    "list": "--wait --json --bind",
    "replay": "--verify --json --ascii --plain",
    "simulate": f"{RULES} --bots --games --jobs --json",
    "games": "--name --yes --json --ascii --plain",
    "review": "--name --json --ascii --plain",
    "doctor": "--bind",
    "tutorial": "--ascii --plain",
    "rules": "",
}


@pytest.mark.parametrize("command", PROMISED)
def test_the_flags_are_the_promised_ones(cli, command):
    done = cli(command, "--help")
    assert done.returncode == 0
    usage = done.stdout.partition("\n\n")[0]
    assert set(re.findall(r"--[a-z-]+", usage)) == set(PROMISED[command].split())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --json", "--autoplay"),
        ("play --players 5", "from 2 to 4"),
        ("play --rounds 0", "from 1 to"),
        ("play --pace nan", "seconds"),
        ("play --rules fast", "classic"),
        ("play --plain --players 2 --bots easy,easy", "do not fit"),
        ("play --plain --bots clever", "no bot 'clever'"),
        ("play --plain --bots nowhere:Bot", "No module named 'nowhere'"),
        ("play --plain --autoplay os:getcwd", "not a subclass"),
        ("play --name " + "x" * 21, "1 to 20 characters"),
        ("play --plain --humans 1 --names a,b", "has 2 names"),
        ("play --names a,,b", "1 to 20 characters"),
        ("host --bind eth0", "not an IP address"),
        ("host --plain --password", "ANTHILL_PASSWORD"),
        ("join box:http --plain", "must be a number"),
        ("simulate --bots easy", "2 to 4 bots"),
        ("club members --open", "for opening the club"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(cli, line, cause, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))  # looking for a bot adds the current folder
    done = cli(*line.split())
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize("line", ["play --bind 127.0.0.1", "list --plain", "rules --ascii"])
def test_a_flag_that_a_command_lacks_is_refused_under_that_commands_usage(cli, line):
    command, flag, *values = line.split()
    done = cli(command, flag, *values)
    assert done.returncode == 2
    usage, _, complaint = done.stderr.partition("error:")
    assert usage.startswith(f"usage: anthill {command}")
    assert flag not in usage
    assert flag in complaint


@pytest.mark.parametrize("command", PROMISED)
def test_every_flag_has_its_field(command):
    (commands,) = arguments.build_parser()._subparsers._group_actions
    flags = {action.dest for action in commands.choices[command]._actions} - {"help"}
    assert flags <= {field.name for field in fields(arguments.Arguments)}
