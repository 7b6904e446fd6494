"""The real app under Textual's pilot, running a real command line."""

import asyncio
import os
import re
import time
from contextlib import asynccontextmanager
from functools import partial

from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher
from net.session.runtime import LanConfig
from net.storage.home import Home
from tests.support.commands import ROOT
from tui.cli import arguments, play
from tui.flows.lobby.gateway_control import GatewayControl
from tui.screen.frontend import ScreenFrontend
from tui.settings import Settings

SNAPSHOTS = ROOT / "tests/tui/screen/snapshots"


class Seen:
    def __init__(self, app):
        self.app, self.pilot, self.table = app, None, None

    @property
    def game(self):
        return self.table.status.game

    @property
    def text(self):
        app = self.app
        with app._context():
            update = app.screen._compositor.render_update(True, app._background_screens)
        rows = ("".join(strip.text for strip in row) for row in update.strips) if update else ()
        return "".join(row.rstrip() + "\n" for row in rows)

    async def until(self, ready, seconds=30):
        deadline, wait = time.monotonic() + seconds, 0.01
        while not (found := ready()):
            assert time.monotonic() < deadline, f"it never came:\n{self.text}"
            assert not self.app.failure and self.app.is_running, self.app.failure
            await asyncio.sleep(wait)
            wait = min(2 * wait, 0.1)  # each look may draw the whole screen
        return found

    async def see(self, pattern):
        return await self.until(lambda: re.search(pattern, self.text))

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def pick(self, label):
        """Choose a menu's option."""
        await self.see(label)
        for _ in range(20):
            if label in (await self.see("▸ .*"))[0]:
                return await self.press("enter")
            await self.press("down")
        raise AssertionError(f"no {label!r} in:\n{self.text}")

    async def go_to_row(self, label):
        """Of a form."""
        for _ in range(40):
            if self.app.focused.field.label == label:
                return
            await self.press("up")
        raise AssertionError(f"no {label!r} in:\n{self.text}")

    async def play_until(self, pattern):
        for _ in range(500):
            await self.table.until(lambda: self.game.deciding is not None or self.game.over)
            await self.pilot.pause()
            if self.game.over:
                return await self.see(pattern)
            if re.search(pattern, self.text):
                return None
            await self.press("enter")
        raise AssertionError(self.text)

    async def svg(self):
        await self.pilot.pause()
        with self.app._context():
            svg = self.app.export_screenshot(title="anthill", simplify=True)
        return re.sub(r"terminal-\d+", "t", svg)

    async def matches(self, name):
        """In colour. After a change that is meant, set ANTHILL_NEW_SNAPSHOTS=1, and look at it."""
        path = SNAPSHOTS / f"{name}.svg"
        if os.environ.get("ANTHILL_NEW_SNAPSHOTS"):
            await asyncio.sleep(0.5)
            path.write_text(await self.svg(), encoding="utf-8")
        deadline = time.monotonic() + 10  # the last repaint may still be on its way
        while await self.svg() != path.read_text(encoding="utf-8"):
            assert time.monotonic() < deadline, f"{name} has changed:\n{self.text}"


@asynccontextmanager
async def screen(*line, size=(80, 24), flow=None, **settings):
    """`flow(frontend)` is run in place of a command line."""
    args = arguments.parse([*map(str, line)])
    frontend = ScreenFrontend(Settings(**{"name": "sam", "pace": 0} | settings), False)
    launcher = Launcher("sam", Home(), AutoplayConfig(), LanConfig("127.0.0.1", 0))
    frontend.guests = GatewayControl(launcher.home)
    flow = flow or partial(play.run_command, launcher=launcher, args=args)
    seen = Seen(frontend.make_app(partial(flow, frontend)))
    launcher.opened = lambda table: setattr(seen, "table", table)
    async with seen.app.run_test(size=size) as seen.pilot:
        try:
            yield seen
            if seen.app.failure:
                raise seen.app.failure
        finally:
            seen.app.action_leave()
            await seen.app._flow_worker.wait()
            await frontend.guests.close()
