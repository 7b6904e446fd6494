"""Long work that must hold up neither keys nor heartbeats."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING

from anthill.bots import expert
from net.session import Replay
from tui.errors import CommandError
from tui.text.narration import BriefVoice, Voice

if TYPE_CHECKING:
    from tui.flows.reviewing import Reviewing

_SLICE_SECONDS = 0.1


async def in_background(work: Iterator[None]) -> AsyncIterator[None]:
    """Do it in a thread, and yield after each slice of it."""

    def work_a_while() -> bool:
        until = time.monotonic() + _SLICE_SECONDS
        return any(time.monotonic() > until for _ in work)

    while await asyncio.to_thread(work_a_while):
        yield
    yield


async def finish(work: Iterator[None]) -> None:
    async for _ in in_background(work):
        pass


def check_expert() -> None:
    if trouble := expert.trouble():
        raise CommandError(trouble)


async def open_review(replay: Replay, on_screen: bool) -> "Reviewing":
    def opened() -> "Reviewing":
        check_expert()
        from tui.flows.reviewing import Reviewing  # it loads numpy, which most games never need

        return Reviewing(replay, BriefVoice if on_screen else Voice)

    return await asyncio.to_thread(opened)
