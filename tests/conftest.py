import gc
import os
import shutil
import sys

import pytest
from hypothesis import settings

from tests.support.commands import Commands
from tests.support.friends import Friends

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A test that uses one of these is slow without being marked.
SLOW_FIXTURES = {"anthill", "lan", "needs"}
PROCESS_EVENTS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn"}
processes_started = []


def note_process(event, arguments):
    # Importing zeroconf looks for the C library, which runs ldconfig in whichever test is first.
    if event in PROCESS_EVENTS and "ldconfig" not in str(arguments[:1]):
        processes_started.append(arguments)


sys.addaudithook(note_process)


@pytest.hookimpl(tryfirst=True)  # before `-m` picks tests by their marks
def pytest_collection_modifyitems(items):
    """Mark the slow tests, and put them first, or the run would end with one core idle."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.get_closest_marker("slow") is None)


@pytest.fixture(autouse=True)
def only_slow_tests_start_processes(request):
    processes_started.clear()
    yield
    if processes_started and request.node.get_closest_marker("slow") is None:
        pytest.fail(f"This test starts a process, so mark it as slow: {processes_started[0][:2]}")


def pytest_collection_finish():
    """Python would search all that the tests import for garbage, again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(autouse=True)
def private_machine(tmp_path, monkeypatch):
    """No test touches the real data folder, or any interface but loopback."""
    for name in ("ANTHILL_PASSWORD", "NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ANTHILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ANTHILL_BIND", "127.0.0.1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LANG", "C.UTF-8")


@pytest.fixture
def cli(tmp_path):
    """Runs a command in this process. It is not for a game, a screen or a prompt."""
    return Commands(tmp_path).call


@pytest.fixture
def anthill(tmp_path):
    """Starts commands as processes, and ends them after the test."""
    commands = Commands(tmp_path)
    yield commands
    commands.close()


@pytest.fixture
async def friends(tmp_path):
    """Makes players for tables on loopback, in this process, and closes them after the test."""
    friends = Friends(tmp_path)
    yield friends
    await friends.close()


def _lacking(reason):
    if os.environ.get("ANTHILL_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def needs():
    def check(*programs):
        for program in programs:
            if not shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin:/sbin"):
                _lacking(f"needs {program}")

    return check


@pytest.fixture
def lan(anthill, needs):
    """Four hosts, 10.77.0.1 to 10.77.0.4, in network namespaces of their own."""
    if sys.platform != "linux" or os.geteuid():
        _lacking("needs root on Linux, to make network namespaces")
    needs("ip")
    from tests.support.lan import Lan

    anthill.lan = lan = Lan()
    try:
        if not lan.up(4):
            _lacking("this machine does not allow network namespaces")
        yield lan
    finally:
        anthill.close()
        lan.down()
