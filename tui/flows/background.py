"""Running long work in a thread, so that key presses and network traffic are still handled.

The work is a generator that yields often. It runs in slices of about `_SLICE_SECONDS` each.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING

from anthill.bots import expert
from net.session import Replay
from tui.errors import CommandError
from tui.text.narration import Narrator, SecondPersonNarrator

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_SLICE_SECONDS = 0.1


async def run_in_slices(work: Iterator[None]) -> AsyncIterator[None]:
    """Exhaust `work` in a thread, and yield after each slice of it, so the caller can redraw."""
    is_finished = False
    while not is_finished:
        is_finished = await asyncio.to_thread(_run_one_slice, work)
        yield


def _run_one_slice(work: Iterator[None]) -> bool:
    """Advance `work` for a moment, and return whether it is finished."""
    deadline = time.monotonic() + _SLICE_SECONDS
    for _ in work:  # noqa: SIM110
        if time.monotonic() > deadline:
            return False
    return True


async def run_in_background(work: Iterator[None]) -> None:
    """Exhaust `work` in a thread. It can be cancelled between slices."""
    async for _ in run_in_slices(work):
        pass


def check_expert() -> None:
    """Raise CommandError if the `expert` bot, which reviews need, cannot run on this machine."""
    reason = expert.unavailable_reason()
    if reason:
        raise CommandError(reason)


async def open_review(replay: Replay, on_screen: bool) -> "ReviewSession":
    """Load the review of a finished game in a thread. Its analysis has yet to be run."""
    return await asyncio.to_thread(_load_review, replay, on_screen)


def _load_review(replay: Replay, on_screen: bool) -> "ReviewSession":
    check_expert()
    # This loads numpy, which most games never need.
    from tui.flows.review.session import ReviewSession

    return ReviewSession(replay, SecondPersonNarrator if on_screen else Narrator)
