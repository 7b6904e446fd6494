from contextlib import ExitStack

import pytest

from tests.support.club_door import club_door


@pytest.fixture(scope="session")
def host_keys(tmp_path_factory):
    return tmp_path_factory.mktemp("host-keys")


@pytest.fixture
def open_door(anthill, needs, host_keys):
    """A function that opens a club's door. Change any limits before calling it."""
    needs("ssh")
    with ExitStack() as stack:
        yield lambda **how: stack.enter_context(club_door(anthill, host_keys, **how))
