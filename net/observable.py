"""A base class for objects whose changes can be listened to or awaited."""

import asyncio
from collections.abc import Callable


class Observable:
    """An object that calls its `listeners` after every change."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []

    def notify(self) -> None:
        """Call every listener. A listener may add or remove listeners meanwhile."""
        for listener in list(self.listeners):
            listener()

    def check(self) -> None:
        """Raise the error that has stopped this object. Subclasses that can fail override this."""

    async def until(self, ready: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait until `ready()` is true, testing it after each change.

        Return False if `seconds` pass first. Raise whatever `check` raises.
        """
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
