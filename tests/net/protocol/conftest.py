import pytest

from tests.support.false_peers import quick_passwords
from tests.support.world import World


@pytest.fixture
def world():
    return World()


@pytest.fixture
def table(world):
    """The world and its three players, all linked to each other. The host is awaited."""
    machines = world.seat(3, first="host")
    world.wait(2)  # for the guests to link up
    return world, *machines


@pytest.fixture
def fake_password_hashing():
    """Skips scrypt and SPAKE2, which are slow. `links/test_password.py` uses the real ones."""
    with quick_passwords():
        yield
