import pytest

from tests.support.friends import Friends


@pytest.fixture
async def player(tmp_path, monkeypatch):
    """Makes a `Launcher` for a name, and closes its tables after the test."""
    monkeypatch.setattr("net.lan.tcp._REDIAL_SECONDS", 0.1)
    monkeypatch.setattr("net.session.rematches.POLL_INTERVAL_SECONDS", 0.1)
    friends = Friends(tmp_path)
    yield friends.launcher
    await friends.close()
