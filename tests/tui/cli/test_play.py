"""`play`, `host`, `join` and `resume` from end to end: their JSON, records and exit codes."""

import json
from pathlib import Path

import pytest

from tests.support.commands import json_lines, same_game

AUTOPLAY = ("--json", "--autoplay", "normal")
STATE_FIELDS = {"rolls", "rain", "deck", "discard", "squares", "seats"}
# A prelude for an engine that goes wrong in the Event phase of round 3.
ODD_ENGINE = """
from anthill import game, state
after, begin = game._NEXT_PHASE[state.Phase.WORKER]
def generous(state):
    begin(state)
    state.food[9] += (state.round, state.turn) == (3, 0)
game._NEXT_PHASE[state.Phase.WORKER] = (after, generous)
"""


def open_table(anthill, players, *flags, **how):
    """Start a host called "a", and return its process and its address."""
    host = anthill.robot("host", "--port", 0, "--players", players, "--name", "a", *flags, **how)
    port = host.line("hosting")["port"]
    return host, f"127.0.0.1:{port}"


def check_game_lines(started, phases, over):
    """Check what `--json` prints for a game of four seats and four rounds."""
    assert list(started) == ["type", "game", "seat", "record"]
    setup = {"type": "phase", "round": 0, "seat": None, "phase": "setup", "hash": ""}
    assert phases[0] | {"hash": ""} == setup
    turn = ["worker", "event", "fight", "nest", "scout"]
    assert [line["phase"] for line in phases[1:]] == turn * 16
    ending = {"type": "over", "winners": 0, "rounds": 4, "hash": phases[-1]["hash"]}
    assert over | {"winners": 0} == ending


def check_replay_lines(states, phases):
    """Check that `replay --json` prints the same phases, each with its state."""
    for phase, state in zip(phases, states, strict=True):
        assert state.keys() - phase.keys() == STATE_FIELDS
        assert phase.items() <= state.items()
        assert bool(state["rolls"]) == (phase["phase"] == "event")
        hands = [card for seat in state["seats"] for card in seat["hand"]]
        assert state["deck"] + len({*hands, *state["discard"]}) == 40
    assert states[0]["squares"]["a1"] == {"terrain": None, "owner": 0, "ants": 10, "food": 0}
    assert states[0]["seats"][0] == {"name": "sam", "hand": [], "food": 0, "dig": 0, "breed": 0}


def test_a_seeded_game_repeats_and_its_json_is_as_promised(anthill):
    play = ("play", "--seed", 7, "--rounds", 4, "--grace", "--bots", "hard,easy,random", *AUTOPLAY)
    started, *phases, over = json_lines(anthill.run(*play, "--name", "sam", PYTHONHASHSEED="1"))
    check_game_lines(started, phases, over)

    _, *repeated = json_lines(anthill.run(*play, PYTHONHASHSEED="2"))
    assert repeated == [*phases, over]

    *states, replayed_over = json_lines(anthill.call("replay", started["record"], "--json"))
    assert replayed_over == over
    check_replay_lines(states, phases)


def test_an_unfinished_game_hides_hands_and_survives_a_torn_tail(anthill):
    first = anthill.robot("play", "--rounds", 12, "--grace", "--pace", 0.1, "--seed", 1)
    first.line("phase", round=1, phase="scout")
    first.close()
    record = Path(first.line("started")["record"])
    last = json_lines(anthill.call("replay", record, "--json"))[-1]
    assert [seat["hand"] is None for seat in last["seats"]] == [False, True]

    record.write_bytes(record.read_bytes()[:-3])
    torn = anthill.call("replay", record, "--verify")
    assert torn.returncode == 1
    assert "cut short" in torn.stderr

    resumed = anthill.run("resume", record, *AUTOPLAY)
    assert "cut short" in resumed.stderr
    assert json_lines(resumed)[-1]["rounds"] == 12
    assert anthill.call("replay", record, "--verify").returncode == 0


def test_seats_on_one_account_are_told_apart_by_name(anthill):
    host, address = open_table(anthill, 3, "--rules", "quick", "--rounds", 3)
    joining = ("join", address, "--port", 0, "--name")
    leaver = anthill.robot(*joining, "b", "--pace", 60)  # the game waits for this seat
    stayer = anthill.robot(*joining, "c")
    leaver.line("started")
    stayer.line("started")
    leaver.close()
    unsure = anthill.run("resume", "--port", 0, *AUTOPLAY)
    assert unsure.returncode == 1
    assert "--name" in unsure.stderr
    same_game(host, stayer, anthill.robot(*joining, "B"))


def test_a_different_engine_stops_everyone_with_a_report(anthill):
    host, address = open_table(anthill, 3, "--rules", "quick")
    joining = ("join", address, "--port", 0, "--name")
    odd = anthill.robot(*joining, "odd", prelude=ODD_ENGINE)
    sound = anthill.robot(*joining, "b")
    for peer in (host, sound, odd):
        assert peer.exit_code() == 3
        assert not peer.lines("over")
        line = peer.line("desync", round=3, seat=0, phase="event")
        report = json.loads(Path(line["report"]).read_text())
        assert report["fields"] == ["food"]
        assert report["differs"] == ["odd"]
        assert "round 3, in the event phase" in peer.text
        assert "odd differs" in peer.text


@pytest.mark.parametrize("flags", [(), ("--plain",)], ids=["screen", "plain"])
def test_a_player_at_a_terminal_is_told_of_a_desync(anthill, flags):
    _, address = open_table(anthill, 2, "--rules", "quick", "--seed", 1, prelude=ODD_ENGINE)
    seat = ("--port", 0, "--pace", 0, "--autoplay", "normal")
    guest = anthill.terminal("join", address, *seat, *flags)
    assert guest.exit_code() == 3
    assert "first differ in round 3, in the event phase" in " ".join(guest.text().split())


def test_a_full_disk_is_reported_and_the_game_resumes(anthill):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    host, address = open_table(anthill, 2, "--rounds", 10, "--grace")
    guest = anthill.robot("join", address, "--port", 0, prelude=limit, home="small")
    assert guest.exit_code() == 1
    assert "Cannot save the game" in guest.text
    same_game(host, anthill.robot("resume", "--port", 0, home="small"))


def test_resume_takes_over_the_ports_of_a_lingering_host(anthill):
    old, address = open_table(anthill, 2, "--rounds", 1, "--grace", "--pace", 60, "--ssh", 0)
    guest = anthill.robot("join", address, "--port", 0, home="guest")
    old.line("started")
    ports = old.line("hosting")
    new = anthill.robot("resume", "--port", ports["port"], "--ssh", ports["ssh"])
    assert new.line("hosting") == ports
    assert old.exit_code() == 0
    same_game(new, guest)


def test_a_watcher_replays_by_the_games_id(anthill):
    host = anthill.robot("host", "--players", 2, "--rounds", 1, "--port", 0)
    hosting = host.line("hosting")
    join = ("join", f"127.0.0.1:{hosting['port']}", "--port", 0)
    watcher = anthill.start(*join, "--watch", "--plain", home="watcher")
    watcher.see("The lobby")
    anthill.robot(*join)
    command = watcher.see("anthill replay").split()[-2:]
    assert command == ["replay", hosting["game"]]
    assert watcher.exit_code() == 0
    assert "is intact" in anthill.call(*command, "--verify", home="watcher").stdout
