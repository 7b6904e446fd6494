"""The command line's contract: flags, exit codes and JSON."""

import io
import json
import re
import signal
from dataclasses import fields
from pathlib import Path

import pytest

from anthill.options import HOUSE_RULES
from net.storage.home import Home
from tests.support.commands import same_game
from tui.cli import arguments, main
from tui.console import output

AUTO = ("--json", "--autoplay", "normal")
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


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("command", PROMISED)
def test_the_flags_are_the_promised_ones(command, capsys):
    with pytest.raises(SystemExit):
        arguments.parser().parse_args([command, "--help"])
    usage = capsys.readouterr().out.partition("\n\n")[0]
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
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(line, cause, capsys, monkeypatch):
    monkeypatch.setattr("os.isatty", lambda _: False)
    try:
        code = main(line.split())
    except SystemExit as stop:
        code = stop.code
    assert code == 2 and cause in capsys.readouterr().err


@pytest.mark.parametrize("line", ["play --bind 127.0.0.1", "list --plain", "rules --ascii"])
def test_a_flag_that_a_command_lacks_is_refused_under_that_commands_usage(line, capsys):
    command, flag, *_ = words = line.split()
    with pytest.raises(SystemExit, match="2"):
        main(words)
    usage, _, complaint = capsys.readouterr().err.partition("error:")
    assert usage.startswith(f"usage: anthill {command}") and flag not in usage and flag in complaint


@pytest.mark.parametrize("command", PROMISED)
def test_every_flag_has_its_field(command):
    (commands,) = arguments.parser()._subparsers._group_actions
    flags = {action.dest for action in commands.choices[command]._actions} - {"help"}
    assert flags <= {field.name for field in fields(arguments.Arguments)}


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("resume", *AUTO), "no unfinished game"),
        (("replay", "nowhere", "--verify"), "No such file"),
        (("replay", "--verify"), "no game in"),
        (("replay", ".", "--json"), "not a file"),
        (("play", "--first", "nobody", *AUTO), "names nobody"),
    ],
)
def test_a_failure_exits_1_and_names_the_cause(anthill, args, cause):
    done = anthill.call(*args) if args[0] == "replay" else anthill.run(*args)
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr


@pytest.mark.parametrize(
    "line", ["--help", "--version", "list --wait 0", "simulate --bots easy,easy --games 1 --jobs 1"]
)
def test_textual_is_imported_only_to_draw(anthill, line):
    done = anthill.run(*line.split(), prelude="import sys; sys.modules['textual'] = None")
    assert done.returncode == 0 and done.stdout


def test_a_seeded_game_repeats_and_its_json_is_as_promised(anthill):
    play = ("play", "--seed", 7, "--rounds", 4, "--grace", "--bots", "hard,easy,random", *AUTO)
    started, *phases, over = objects(anthill.run(*play, "--name", "sam", PYTHONHASHSEED="1"))
    assert objects(anthill.run(*play, PYTHONHASHSEED="2"))[1:] == [*phases, over]
    assert list(started) == ["type", "game", "seat", "record"]
    assert phases[0] | {"hash": ""} == {
        "type": "phase", "round": 0, "seat": None, "phase": "setup", "hash": ""
    }  # fmt: skip
    assert [p["phase"] for p in phases[1:]] == ["worker", "event", "fight", "nest", "scout"] * 16
    assert over | {"winners": 0} == {
        "type": "over", "winners": 0, "rounds": 4, "hash": phases[-1]["hash"]
    }  # fmt: skip

    *states, again = objects(anthill.run("replay", started["record"], "--json"))
    assert again == over
    for phase, state in zip(phases, states, strict=True):
        assert state.keys() - phase.keys() == {
            "rolls",
            "rain",
            "deck",
            "discard",
            "squares",
            "seats",
        }
        assert phase.items() <= state.items() and bool(state["rolls"]) == (
            phase["phase"] == "event"
        )
        hands = [card for seat in state["seats"] for card in seat["hand"]]
        assert state["deck"] + len({*hands, *state["discard"]}) == 40
    assert states[0]["squares"]["a1"] == {"terrain": None, "owner": 0, "ants": 10, "food": 0}
    assert states[0]["seats"][0] == {"name": "sam", "hand": [], "food": 0, "dig": 0, "breed": 0}


def test_an_unfinished_game_hides_hands_and_survives_a_torn_tail(anthill):
    first = anthill.robot("play", "--rules", "quick", "--pace", 0.05)
    first.line("phase", round=3)
    first.close()
    record = Path(first.line("started")["record"])
    last = objects(anthill.call("replay", record, "--json"))[-1]
    assert [seat["hand"] is None for seat in last["seats"]] == [False, True]
    record.write_bytes(record.read_bytes()[:-3])
    torn = anthill.call("replay", record, "--verify")
    assert torn.returncode == 1 and "torn" in torn.stderr
    resumed = anthill.run("resume", record, *AUTO)
    assert "torn" in resumed.stderr and objects(resumed)[-1]["rounds"] == 25
    assert anthill.call("replay", record, "--verify").returncode == 0


def table(anthill, players, *flags, **how):
    host = anthill.robot("host", "--port", 0, "--players", players, "--name", "a", *flags, **how)
    return host, f"127.0.0.1:{host.line('hosting')['port']}"


def test_seats_on_one_account_are_told_apart_by_name(anthill):
    host, address = table(anthill, 3, "--rules", "quick", "--rounds", 9, "--pace", 0.05)
    b, c = (anthill.robot("join", address, "--port", 0, "--name", name) for name in "bc")
    b.line("phase", round=2)
    b.close()
    host.process.send_signal(signal.SIGSTOP)
    unsure = anthill.run("resume", "--port", 0, *AUTO)
    host.process.send_signal(signal.SIGCONT)
    assert unsure.returncode == 1 and "--name" in unsure.stderr
    same_game(host, c, anthill.robot("join", address, "--port", 0, "--name", "B"))


ODD_ENGINE = """
from anthill import game, state
after, begin = game._AFTER[state.Phase.WORKER]
def generous(state):
    begin(state)
    state.food[9] += (state.round, state.turn) == (3, 0)
game._AFTER[state.Phase.WORKER] = (after, generous)
"""


def test_a_different_engine_stops_everyone_with_a_report(anthill):
    host, address = table(anthill, 3, "--rules", "quick")
    joining = ("join", address, "--port", 0, "--name")
    odd = anthill.robot(*joining, "odd", prelude=ODD_ENGINE)
    for peer in (host, anthill.robot(*joining, "b"), odd):
        assert peer.exit_code() == 3 and not peer.lines("over")
        line = peer.line("desync", round=3, seat=0, phase="event")
        report = json.loads(Path(line["report"]).read_text())
        assert (report["fields"], report["differs"]) == (["food"], ["odd"])
        assert "round 3, in the event phase" in peer.text and "odd differs" in peer.text


@pytest.mark.parametrize("flags", [(), ("--plain",)], ids=["screen", "plain"])
def test_a_player_at_a_terminal_is_told_of_a_desync(anthill, flags):
    _, address = table(anthill, 2, "--rules", "quick", "--seed", 1, prelude=ODD_ENGINE)
    seat = ("--port", 0, "--pace", 0, "--autoplay", "normal")
    guest = anthill.terminal("join", address, *seat, *flags)
    assert guest.exit_code() == 3
    assert "first differ in round 3, in the event phase" in " ".join(guest.text().split())


def test_a_full_disk_is_reported_and_the_game_resumes(anthill):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    host, address = table(anthill, 2, "--rounds", 10, "--grace")
    guest = anthill.robot("join", address, "--port", 0, prelude=limit, home="small")
    assert guest.exit_code() == 1 and "Cannot save the game" in guest.text
    same_game(host, anthill.robot("resume", "--port", 0, home="small"))


def test_simulate_gives_one_result_whatever_the_jobs(anthill):
    line = ("simulate", "--bots", "random,normal,easy", "--rules", "quick", "--seed", 1, "--json")
    (one,), (two,) = (objects(anthill.run(*line, "--games", 30, "--jobs", n)) for n in (1, 2))
    assert one | {"seconds": 0} == two | {"seconds": 0}
    promised = "type games wins draws unfinished median_rounds turns seconds seed"
    assert list(one) == promised.split()
    assert one["wins"][1] > one["wins"][0] and sum(one["wins"]) + one["draws"] == 30
    assert one["turns"] <= 30 * 60 and one["median_rounds"] == 20


@pytest.mark.parametrize("jobs", [1, 2])
def test_simulate_shows_progress_and_ctrl_c_prints_what_it_has(anthill, jobs):
    terminal = anthill.terminal("simulate", "--bots", "easy,easy", "--games", 10**7, "--jobs", jobs)
    terminal.see(r"\d+/10000000")
    terminal.type("\x03")
    assert terminal.exit_code() == 0
    assert re.search(r"(?s)95% interval.*easy .* to .*Rounds: median.*█", terminal.text())


def test_ones_own_bot_works_wherever_a_level_does_and_its_faults_are_named(anthill, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import anthill\n"
        "class Good(anthill.Bot):\n    def choose(self, view): return anthill.advise(view)\n"
        "class Bad(anthill.Bot):\n    def choose(self, view): return anthill.Pass()\n"
    )
    for line in ("simulate --games 2 --bots easy,{0}", "play --autoplay {0} --bots {0}"):
        good, bad = (
            anthill.run(*line.format(bot).split(), "--json", "--rounds", 2, cwd=tmp_path)
            for bot in ("mine:Good", "mine:Bad")
        )
        assert (good.returncode, bad.returncode) == (0, 1) and "Pass is not possible" in bad.stderr


def test_the_doctor_passes_a_sound_machine_and_says_what_to_mend(anthill, tmp_path):
    assert anthill.run("doctor").returncode == 0
    (tmp_path / "file").touch()
    terminal = anthill.terminal("doctor", size=(79, 30), home="file")
    assert terminal.exit_code() == 1
    assert re.search(r"(?s)FAIL  terminal.*Enlarge.*FAIL  data.*ANTHILL_HOME", terminal.text())


def test_resume_takes_over_the_ports_of_a_lingering_host(anthill):
    old, address = table(anthill, 2, "--rounds", 3, "--grace", "--pace", 60, "--ssh", 0)
    guest = anthill.robot("join", address, "--port", 0, home="guest")
    old.line("started")
    ports = old.line("hosting")
    new = anthill.robot("resume", "--port", ports["port"], "--ssh", ports["ssh"])
    assert new.line("hosting") == ports and old.exit_code() == 0
    same_game(new, guest)


def test_a_bot_that_never_answers_does_not_prevent_leaving(anthill, tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import anthill, sys, threading\n"
        "class Bot(anthill.Bot):\n"
        "    def choose(self, view): print('thinking', file=sys.stderr); threading.Event().wait()\n"
    )
    here = f"import os; os.chdir({str(tmp_path)!r})"
    game = anthill.robot("play", "--bots", "stuck:Bot", "--seed", 1, prelude=here)
    game.see("thinking")
    game.process.terminate()
    assert game.exit_code() == 0


@pytest.mark.parametrize("library", ["cryptography", "msgpack", "zeroconf"])
def test_a_broken_library_is_named(anthill, library):
    done = anthill.run("list", prelude=f"import sys; sys.modules['{library}'] = None")
    assert done.returncode == 1 and library in done.stderr and "Install" in done.stderr
    if library == "zeroconf":  # the log needs the others
        assert "ModuleNotFoundError" in (Home().logs / "anthill.log").read_text()


def test_a_failure_is_wrapped_between_words_for_a_terminal_alone(anthill):
    terminal = anthill.terminal("join", "127.0.0.1:9", size=(40, 24), TERM="dumb", COLUMNS="80")
    (line,) = anthill.run("join", "127.0.0.1:9", "--plain").stderr.splitlines()
    assert terminal.exit_code() == 1 and terminal.text().split() == line.split()


def test_a_watcher_replays_by_the_games_id(anthill):
    host = anthill.robot("host", "--players", 2, "--rounds", 1, "--port", 0)
    hosting = host.line("hosting")
    join = ("join", f"127.0.0.1:{hosting['port']}", "--port", 0)
    watcher = anthill.start(*join, "--watch", "--plain", home="watcher")
    watcher.see("The lobby")
    anthill.robot(*join)
    command = watcher.see("anthill replay").split()[-2:]
    assert command == ["replay", hosting["game"]] and watcher.exit_code() == 0
    assert "is sound" in anthill.call(*command, "--verify", home="watcher").stdout


def test_games_of_one_length_get_a_bar_of_that_length(anthill):
    line = "simulate --bots easy,easy --rules quick --games 3 --seed 1 --jobs 1"
    assert anthill.run(*line.split()).stdout.splitlines()[-1].split()[:2] == ["25", "3"]


def test_a_pipe_on_windows_is_utf_8_whatever_the_code_page(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        windows.setattr("sys.stdout", pipe)
        with pytest.raises(SystemExit):
            main(["--version"])
        assert (pipe.encoding, output.fit("█")) == ("utf-8", "█")
