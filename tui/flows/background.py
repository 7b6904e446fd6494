"""Long work that must hold up neither keys nor heartbeats."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING

from anthill.bots import expert
from net.session import Replay
from tui.errors import CommandError
from tui.text.narration import BriefNarrator, Narrator

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_SLICE_SECONDS = 0.1


async def run_in_slices(work: Iterator[None]) -> AsyncIterator[None]:
    """Do it in a thread, and yield after each slice of it."""

    def work_a_while() -> bool:
        until = time.monotonic() + _SLICE_SECONDS
        return any(time.monotonic() > until for _ in work)

    while await asyncio.to_thread(work_a_while):
        yield
    yield


async def run_in_background(work: Iterator[None]) -> None:
    async for _ in run_in_slices(work):
        pass


def check_expert() -> None:
    if trouble := expert.unavailable_reason():
        raise CommandError(trouble)


async def open_review(replay: Replay, on_screen: bool) -> "ReviewSession":
    def opened() -> "ReviewSession":
        check_expert()
        from tui.flows.review.session import (
            ReviewSession,  # it loads numpy, which most games never need
        )

        return ReviewSession(replay, BriefNarrator if on_screen else Narrator)

    return await asyncio.to_thread(opened)
