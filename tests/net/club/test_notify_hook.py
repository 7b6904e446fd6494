"""Running the operator's command."""

import asyncio

import psutil
import pytest

from net import limits
from net.club.notify_hook import Notification, NotifyHook

pytestmark = pytest.mark.slow

MOVE = Notification("$(id); ann", "move", "Your move, `id`.")


async def post(command, *notifications):
    """Post these, and wait until the command has ended for each."""
    async with NotifyHook(command) as hook:
        for notification in notifications:
            hook.post(notification)
        await asyncio.wait_for(hook._queue.join(), 60)


async def test_the_command_gets_the_sentence_and_the_names_as_text(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHILL_PASSWORD", "sesame")
    script = '{ cat; echo "$ANTHILL_MEMBER|$ANTHILL_EVENT|$ANTHILL_PASSWORD"; } > "$0"'
    await post(["sh", "-c", script, str(tmp_path / "out")], MOVE)
    assert (tmp_path / "out").read_text() == "Your move, `id`.\n$(id); ann|move|\n"


async def test_a_failure_is_logged_without_the_commands_arguments(caplog):
    await post(["sh", "-c", "echo no route >&2; exit 3", "secret-address"], MOVE)
    assert "sh exited with 3: no route" in caplog.text
    assert "secret-address" not in caplog.text


async def test_a_command_that_is_missing_is_logged_each_time(caplog):
    await post(["/no/such/program"], MOVE, MOVE)
    assert caplog.text.count("could not be run") == 2


async def test_a_command_that_hangs_is_stopped_with_its_children_at_closing(tmp_path):
    pid_file = tmp_path / "pid"
    async with NotifyHook(["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', str(pid_file)]) as hook:
        hook.post(MOVE)
        async with asyncio.timeout(60):
            while not (pid_file.exists() and pid_file.read_text()):
                await asyncio.sleep(0.01)
        child = psutil.Process(int(pid_file.read_text()))
    async with asyncio.timeout(60):
        while is_alive(child):
            await asyncio.sleep(0.01)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_command_has_a_time_limit(monkeypatch, caplog):
    monkeypatch.setattr(limits, "CLUB_HOOK_SECONDS", 0.1)
    await post(["sleep", "600"], MOVE)
    assert "was stopped" in caplog.text


async def test_one_notification_that_hangs_holds_up_no_other(tmp_path):
    script = '[ "$ANTHILL_EVENT" = move ] && exec sleep 600; touch "$0"'
    async with NotifyHook(["sh", "-c", script, str(tmp_path / "told")]) as hook:
        hook.post(MOVE)
        hook.post(MOVE._replace(event="ended"))
        async with asyncio.timeout(limits.CLUB_HOOK_SECONDS - 1):
            while not (tmp_path / "told").exists():
                await asyncio.sleep(0.01)
