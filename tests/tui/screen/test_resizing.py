"""A change of the window's size is never lost, however busy the machine is."""

import asyncio
import itertools
import time
from types import SimpleNamespace

import pytest
import textual.timer
from textual import events
from textual.geometry import Size

from anthill import Concede
from tests.support.screen import screen

pytestmark = pytest.mark.usefixtures("no_clocks")
PLAY = ("play", "--seed", 3, "--first", "sam")
SMALL = Size(80, 24)
LARGE = Size(130, 42)


def stall_timers(monkeypatch):
    """Act as if the process lost the CPU for a second as each one-shot timer started."""
    seconds_lost = itertools.count()

    def get_time():
        if asyncio.current_task().get_name().startswith("set_timer"):
            return time.monotonic() + next(seconds_lost)
        return time.monotonic()

    monkeypatch.setattr(textual.timer, "_time", SimpleNamespace(get_time=get_time))


def has_large_layout(page):
    return page.has_class("-wide", "-tall") and page.outer_size == LARGE


async def test_a_resize_is_followed_even_if_the_process_stalls(monkeypatch):
    async with screen(*PLAY) as seen:
        await seen.see("Your turn")
        with monkeypatch.context() as patch:
            stall_timers(patch)
            await seen.pilot.resize_terminal(*LARGE)
        await seen.until(lambda: has_large_layout(seen.app.screen), seconds=5)


async def test_a_pages_timer_fires_even_if_the_process_stalls(monkeypatch):
    async with screen() as seen:
        await seen.see("Tutorial")
        fired = []
        with monkeypatch.context() as patch:
            stall_timers(patch)
            seen.app.screen.set_timer(0.01, lambda: fired.append(True))
            await seen.pilot.pause()
        await seen.until(lambda: fired, seconds=5)


async def test_a_late_report_of_an_earlier_size_does_not_undo_a_resize():
    async with screen(*PLAY) as seen:
        await seen.see("Your turn")
        page = seen.app.screen
        await seen.pilot.resize_terminal(*LARGE)
        await seen.until(lambda: has_large_layout(page))
        page.post_message(events.Resize(SMALL, SMALL))
        await seen.pilot.pause()
        assert has_large_layout(page)


async def test_a_page_follows_a_resize_that_came_while_it_was_covered():
    async with screen(*PLAY) as seen:
        await seen.see("Your turn")
        page = seen.app.screen
        seen.table.play(Concede())
        await seen.see("Final score")
        await seen.pilot.resize_terminal(*LARGE)
        await seen.until(lambda: has_large_layout(seen.app.screen))
        await seen.press("b")
        await seen.until(lambda: has_large_layout(page), seconds=5)
