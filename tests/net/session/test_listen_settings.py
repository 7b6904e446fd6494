"""What a table saves about how it listens, for `resume` to do the same."""

from net.session import AutoplayConfig, Home, LanConfig, Launcher, TableConfig


async def test_the_bound_address_is_saved_as_the_game_starts():
    """A host that was killed in its first second would otherwise resume on every interface."""
    ann = Launcher("ann", Home(), AutoplayConfig(), LanConfig("127.0.0.1", 0))
    table = await ann.host(TableConfig(first="ann", bots=("easy",)))
    try:
        table.start()
        assert table.runtime.folder.read_listen_settings().bind == "127.0.0.1"
    finally:
        await table.close()
