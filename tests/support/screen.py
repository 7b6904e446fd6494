"""The real app under Textual's pilot, running a real command line."""

import asyncio
import os
import re
import time
from contextlib import asynccontextmanager
from functools import partial

from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key, key_to_character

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
_QUIET_TURNS = 15  # of the event loop; a message reaches its next handler in far fewer


class Seen:
    """A running app as its player sees it, with the table that it has open."""

    def __init__(self, app):
        self.app = app
        self.pilot = None
        self.table = None

    @property
    def game(self):
        return self.table.status.game

    @property
    def text(self):
        """What the screen shows, without its colours."""
        app = self.app
        with app._context():
            update = app.screen._compositor.render_update(True, app._background_screens)
        if not update:
            return ""
        rows = ["".join(strip.text for strip in row) for row in update.strips]
        return "".join(row.rstrip() + "\n" for row in rows)

    async def until(self, ready, seconds=30):
        """Wait until `ready()` gives something true, and return that."""
        deadline = time.monotonic() + seconds
        wait = 0.01
        while True:
            found = ready()
            if found:
                return found
            assert time.monotonic() < deadline, f"it never came:\n{self.text}"
            assert not self.app.failure, self.app.failure
            assert self.app.is_running
            await asyncio.sleep(wait)
            wait = min(2 * wait, 0.1)  # each look may draw the whole screen

    async def see(self, pattern):
        """Wait until the screen matches a regular expression, and return the match."""
        return await self.until(lambda: re.search(pattern, self.text))

    async def press(self, *keys):
        """Press each key once the one before has been handled."""
        for key in keys:
            if len(key) == 1:
                event = events.Key(key if key.isalnum() else _character_to_key(key), key)
            else:
                event = events.Key(key, key_to_character(key))
            event.set_sender(self.app)
            self.app.post_message(event)
            await self._handle_messages()
        await self.settle()

    async def resize(self, width, height):
        """Resize the window, and wait until the screen is laid out for that size."""
        size = Size(width, height)
        self.app._driver._size = size
        self.app.post_message(events.Resize(size, size))
        await self.until(lambda: self.app.screen.outer_size == size)
        await self.settle()

    async def settle(self):
        """Let the app handle its messages, and lay the screen out."""
        await self._handle_messages()
        if self.app.is_running and self.app.screen_stack:
            with self.app._context():
                self.app.screen._on_timer_update()
            await self._handle_messages()

    async def _handle_messages(self):
        """Wait until no widget has a message queued, or for a second if some always do.

        The pilot instead sleeps until the process looks idle. That is slow, and on a busy
        machine a process that is waiting for the CPU looks idle too.
        """
        deadline = time.monotonic() + 1
        quiet_turns = 0
        while quiet_turns < _QUIET_TURNS and time.monotonic() < deadline:
            await asyncio.sleep(0)
            quiet_turns += 1
            nodes = [self.app, *self.app._registry]
            if any(node.is_running and node.message_queue_size for node in nodes):
                quiet_turns = 0

    async def pick(self, label):
        """Choose a menu's option."""
        await self.see(label)
        for _ in range(20):
            if label in (await self.see("▸ .*"))[0]:
                return await self.press("enter")
            await self.press("down")
        raise AssertionError(f"no {label!r} in:\n{self.text}")

    async def go_to_row(self, label):
        """Move the focus to a form's row."""
        for _ in range(40):
            if self.app.focused.field.label == label:
                return
            await self.press("up")
        raise AssertionError(f"no {label!r} in:\n{self.text}")

    async def play_until(self, pattern):
        """Accept each prompt's proposal until the screen matches a pattern."""
        for _ in range(500):
            await self.table.until(lambda: self.game.deciding is not None or self.game.over)
            await self.settle()
            if self.game.over:
                return await self.see(pattern)
            if re.search(pattern, self.text):
                return None
            await self.press("enter")
        raise AssertionError(self.text)

    async def svg(self):
        """Return a screenshot."""
        await self.settle()
        with self.app._context():
            svg = self.app.export_screenshot(title="anthill", simplify=True)
        return re.sub(r"terminal-\d+", "t", svg)

    async def matches(self, name):
        """Compare the screen, in colour, with a stored snapshot.

        After a change that is meant, set ANTHILL_NEW_SNAPSHOTS=1, and look at the new one.
        """
        path = SNAPSHOTS / f"{name}.svg"
        if os.environ.get("ANTHILL_NEW_SNAPSHOTS"):
            await asyncio.sleep(0.5)
            path.write_text(await self.svg(), encoding="utf-8")
        deadline = time.monotonic() + 10  # the last repaint may still be on its way
        while await self.svg() != path.read_text(encoding="utf-8"):
            assert time.monotonic() < deadline, f"{name} has changed:\n{self.text}"
            await asyncio.sleep(0.05)


@asynccontextmanager
async def screen(*line, size=(80, 24), flow=None, **settings):
    """Run a command line, or else `flow(frontend)`, in a headless app. Yields a `Seen`."""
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
