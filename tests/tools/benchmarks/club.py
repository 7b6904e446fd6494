"""Benchmarks of a club under load, with real `ssh` clients on loopback that share its cores."""

import re
import time
from itertools import cycle
from random import Random
from statistics import median, quantiles

import psutil

from net.club.games import ClubGame, ClubSeat, GameResult, Games
from net.club.opening import running_club
from net.session import Home
from tests.support.club import OpenClub
from tests.support.commands import same_game
from tests.support.playing import ENTER
from tests.support.processes import visitors
from tests.support.terminal import LEFT, RIGHT
from tests.tools.benchmarks.measure import lone_row, medians, row

TABLES = 8
MOVE_SECONDS = 3  # between one member's moves, on average
KEYS = 300
IDLE_MEMBERS = 32
IDLE_SECONDS = 30


def _sit_down(club, names):
    """Start a game among four new members, and return their terminals."""
    for name in names:
        club.enrol(name)
    seated = [club.terminal(name) for name in names]
    host, *guests = seated
    host.see("The hall", 120)
    host.pick("a table for members")
    for guest in guests:
        guest.type(guest.see(rf"(\d) Join +{names[0]}\b", 120)[1])
    host.see("Start with 4", 120)
    host.type(ENTER)
    for terminal in seated:
        terminal.see("Round 1", 120)
    return seated


def _time_keys(timed, players=(), meanwhile=lambda: None):
    """Return the 95th percentile of cursor keys, in milliseconds, while `players` make moves."""
    rng = Random(0)
    arrows = cycle((RIGHT, LEFT))
    times = []
    due = {player: time.monotonic() + MOVE_SECONDS * rng.random() for player in players}
    for _ in range(KEYS):
        meanwhile()
        for player in players:
            if due[player] < time.monotonic():
                due[player] = time.monotonic() + MOVE_SECONDS * rng.uniform(0.5, 1.5)
                player.type(ENTER)
        timed.read(0.05 * rng.random())  # or a key would always follow a move
        sent = time.perf_counter()
        timed.type(next(arrows))
        assert timed.read(30), timed.text()
        timed.settle(0.04)
        times.append(1000 * (timed.last_read - sent))
    return quantiles(times, n=20)[-1]


def _reviewer(club, name):
    """Return a function that opens a new member's review, then changes its seat every 5 s."""
    member = club.enrol(name)
    home = club.files.home_of(member.number).data
    club.anthill.robot(
        "play", "--rules", "quick", "--players", 4, "--name", name, home=home
    ).exit_code()
    terminal = club.terminal(name)
    terminal.see("The hall", 120)
    terminal.pick("My games")
    terminal.see(r"(won|lost|drawn) \d")
    terminal.type(ENTER)
    terminal.see("▸ Review")
    last_key = 0.0

    def keep_reviewing():
        nonlocal last_key
        if time.monotonic() > last_key + 5:
            terminal.type("s" if last_key else ENTER)
            last_key = time.monotonic()

    return keep_reviewing


def _processor_seconds(club):
    """The processor time that the club's server and every process below it have used."""
    server = psutil.Process(club.server.process.pid)
    times = [process.cpu_times() for process in (server, *server.children(recursive=True))]
    return sum(used.user + used.system for used in times)


def _enter_the_hall(club, name):
    club.enrol(name)
    terminal = club.terminal(name)
    terminal.see("My games", 120)
    return terminal


def club_hall(anthill):
    """Measure what it costs to come into the hall, and to stay there."""
    club = OpenClub(anthill)
    waits = []
    for number in range(10):
        terminal = _enter_the_hall(club, f"early{number}")
        waits.append(time.perf_counter() - terminal.started)
        terminal.type("\x03")
        terminal.exit_code()
    del waits[0]  # the first member also waits for the fork server to load
    yield lone_row("From `ssh` to a club's hall", f"{median(waits):.2f} s")

    terminals = [_enter_the_hall(club, f"idle{number}") for number in range(IDLE_MEMBERS)]
    terminals[0].settle(3)
    before = _processor_seconds(club)
    deadline = time.monotonic() + IDLE_SECONDS
    while time.monotonic() < deadline:
        terminals[0].read(1)  # this reads every terminal
    used = _processor_seconds(club) - before
    sizes = [process.memory_full_info().uss / 2**20 for process in visitors(club.server)]
    yield lone_row("A member's private memory (USS), in the hall", f"{median(sizes):.1f} MiB")
    label = f"A club's processor time in {IDLE_SECONDS} s, with {IDLE_MEMBERS} idle in the hall"
    yield lone_row(label, f"{used:.2f} s")


def club_keys(anthill):
    """Measure an idle club, and then a member's keys and memory in a busy one."""
    club = OpenClub(anthill)
    server = psutil.Process(club.server.process.pid)
    before = sum(server.cpu_times()[:2])
    time.sleep(10)
    used = sum(server.cpu_times()[:2]) - before
    yield lone_row("An empty club's memory", f"{server.memory_info().rss / 2**20:.0f} MiB")
    yield lone_row("An empty club's processor time in 10 s", f"{used:.2f} s")

    club.enrol("timed")
    timed = club.terminal("timed")
    timed.see("The hall")
    timed.pick("against bots")
    timed.see("Enter start")
    timed.type(ENTER)
    timed.see("Round 1 .*(?s:.*)Enter (roll|discard)")
    timed.type(LEFT)  # brings the cursor out
    timed.settle(0.5)
    alone = _time_keys(timed)
    earlier_visitors = set(visitors(club.server))

    players = []
    for table in range(TABLES):
        players += _sit_down(club, [f"{letter}{table}" for letter in "abcd"])
    busy = _time_keys(timed, players)
    label = "A club member's key, at the 95th percentile, with 32 others at 8 tables"
    yield row(label, busy, "alone", alone, "ms", "3 or less")
    player_processes = set(visitors(club.server)) - earlier_visitors
    sizes = [process.memory_info().rss / 2**20 for process in player_processes]
    reviewers = [_reviewer(club, f"r{n}") for n in range(4)]
    busier = _time_keys(timed, players, lambda: [review() for review in reviewers])
    yield row(f"{label} and 4 reviewing", busier, "alone", alone, "ms", "3 or less")
    assert all(re.search(r"Round ([2-9]|1\d)|Final", player.text()) for player in players[::4])

    lan_size = _lan_player_memory(anthill)
    yield row(
        "A member's memory (RSS), at a table",
        median(sizes),
        "a LAN player",
        lan_size,
        "MiB",
        "1.25 or less",
    )


def _lan_player_memory(anthill):
    """Return the MiB that the host of a four-player LAN game uses in its second round."""
    host = anthill.terminal(
        "host", "--players", 4, "--port", 0, "--pace", 0, "--autoplay", "normal", "--rounds", 3
    )
    address = host.see(r"127\.0\.0\.1:\d+")[0]
    for _ in range(3):
        anthill.robot("join", address, "--port", 0, "--pace", 1)
    host.see("Start with 4", 120)
    host.type(ENTER)
    host.see("Round 2", 120)
    return host.memory_mib()


def _add_finished_game(files, game_id, members, sample):
    """Store a result, and give each of its members a folder with the sample's record."""
    seats = [ClubSeat(n, "", member, b"key", b"", False, True) for n, member in enumerate(members)]
    games = Games(files)
    games.add(ClubGame(game_id, b"", rated=True, preset="quick", locked=False, seats=tuple(seats)))
    games.add_result(game_id, GameResult((0, 1), "", "", 0))
    for member in members:
        seat = files.home_of(member).games / f"{game_id}-00000000"
        seat.mkdir(parents=True)
        (seat / f"{game_id}.anthill").hardlink_to(sample.record)
        (seat / "done").touch()


def club_lists(anthill):
    """Time the hall and the ladder of a club with many members and games."""
    rng = Random(0)
    host = anthill.robot("host", "--players", 2, "--rounds", 1, "--port", 0)
    same_game(host, anthill.robot("join", f"127.0.0.1:{host.line('hosting')['port']}", "--port", 0))
    folder = Home().saved("*")[0].folder
    with running_club(Home().data / "club") as files, files.database.transaction():
        for number in range(499):
            files.sign_up(f"member {number}", "")
    club = OpenClub(anthill)
    club.enrol("ann")
    club.server.close()
    with club.files.database.transaction():
        for number in range(5000):
            _add_finished_game(club.files, f"{number:06}", rng.sample(range(1, 501), 2), folder)
    began = time.perf_counter()
    club.open()
    opened = time.perf_counter() - began
    assert sum(member["games"] for member in club.ladder().values()) == 10_000

    def timed():
        terminal = club.terminal("ann")
        terminal.see("My games")
        hall = time.perf_counter() - terminal.started
        terminal.type("jjj")
        terminal.see("▸ Ladder")
        began = time.perf_counter()
        terminal.type(ENTER)
        terminal.see(r"▸ \d+ +ann")
        ladder = time.perf_counter() - began
        terminal.close()
        return hall, ladder

    hall, ladder = medians([timed() for _ in range(5)])
    label = "With 500 members and 5,000 games"
    yield lone_row(f"{label}, from `ssh` to the hall", f"{hall:.2f} s", "1 s or less")
    yield lone_row(f"{label}, from the hall to the ladder", f"{ladder:.2f} s", "1 s or less")
    yield lone_row("Opening a club of 500 members and 5,000 games", f"{opened:.1f} s")
