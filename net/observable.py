"""Something that changes by itself, and that others can wait on."""

import asyncio
from collections.abc import Callable


class Observable:
    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []  # each is called after every change

    def notify(self) -> None:
        for listener in list(self.listeners):
            listener()

    def check(self) -> None:
        """Raise if there is no point in waiting."""

    async def until(self, ready: Callable[[], object], seconds: float | None = None) -> bool:
        """Whether it came true in time."""
        changed = asyncio.Event()
        self.listeners.append(changed.set)
        try:
            async with asyncio.timeout(seconds):
                while True:
                    self.check()
                    if ready():
                        return True
                    await changed.wait()
                    changed.clear()
        except TimeoutError:
            return False
        finally:
            self.listeners.remove(changed.set)
