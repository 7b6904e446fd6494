import pytest

from tests.support.referee import SimulatedClub


@pytest.fixture
def club(tmp_path):
    simulated = SimulatedClub(tmp_path / "club")
    yield simulated
    simulated.kill()
