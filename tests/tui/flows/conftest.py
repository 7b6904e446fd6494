import pytest

from tests.support.friends import Friends


@pytest.fixture
async def friends(tmp_path):
    friends = Friends(tmp_path)
    yield friends
    await friends.close()
