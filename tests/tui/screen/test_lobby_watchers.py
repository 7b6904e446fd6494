"""Watchers in the screen's lobby."""

import pytest

from net.errors import TableError
from tests.support.friends import join, until_failure
from tests.support.screen import screen


async def test_the_host_puts_out_a_watcher(friends):
    async with screen("host") as seen:
        await seen.see(r"join 127\S+")
        watcher = await join(friends.launcher("eve"), seen.table, watch=True)
        await seen.see("eve is watching")
        await seen.press("w")
        await seen.see("Put out which watcher")
        await seen.press("enter")
        await seen.see("eve stopped watching")
        with pytest.raises(TableError, match="removed you"):
            await until_failure(watcher)
