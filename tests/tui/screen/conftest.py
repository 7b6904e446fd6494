import pytest

from tui.console import repeats
from tui.screen.screens import animation, game


@pytest.fixture
def no_clocks(monkeypatch):
    """Make keys count at once, and keep a move's animation on its first frame."""
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setattr(game, "GLANCE_SECONDS", 0)
    monkeypatch.setattr(game, "CURTAIN_SECONDS", 0)
    monkeypatch.setattr(repeats, "TOO_SOON", 0)
    monkeypatch.setattr(repeats, "FIRST_REPEAT", 0)
    monkeypatch.setattr(animation, "MARK_SECONDS", 1e9)
    monkeypatch.setattr(animation, "FLASH_SECONDS", 1e9)
