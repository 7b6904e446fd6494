"""Finding tables by mDNS. An announcement may be stale, so `browser.py` calls each table."""

import asyncio
import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from zeroconf import DNSQuestionType, InterfaceChoice, IPVersion, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from net.limits import ADDRESSES
from net.protocol.wire.address import Address

SERVICE = "_anthill._tcp.local."
log = logging.getLogger(__name__)


def _question(zeroconf: Zeroconf) -> DNSQuestionType:
    """QM asks for the answer by multicast, and QU for one sent straight back.

    We ask from two ports, and a responder drops a QM question that it has just heard. So our
    private port asks by QU. The shared port 5353 cannot: another process might get the answer.
    """
    return DNSQuestionType.QU if zeroconf.unicast else DNSQuestionType.QM


class Discovery:
    def __init__(self, bind: str | None) -> None:
        self.trouble = ""
        self._browsers: list[AsyncServiceBrowser] = []
        self._tasks: set[asyncio.Future[None]] = set()
        self._bind = bind
        self._responder = self._open(unicast=False)
        self._asker: AsyncZeroconf | None = None

    def _open(self, unicast: bool) -> AsyncZeroconf | None:
        bind = self._bind
        try:
            return AsyncZeroconf(
                interfaces=[bind] if bind else InterfaceChoice.All,
                ip_version=IPVersion.V6Only if bind and ":" in bind else IPVersion.V4Only,
                unicast=unicast,
            )
        except (OSError, RuntimeError) as error:
            log.warning("No mDNS: %s", error)
            self.trouble = f"mDNS cannot start ({getattr(error, 'strerror', None) or error})"
            return None

    async def announce(self, game: str, host: str, addresses: Sequence[Address]) -> None:
        if self._responder is None:
            return
        # The name is random and ASCII, so it needs no probing and no player's name can spoil it.
        name = f"{game}-{os.urandom(4).hex()}"
        info = AsyncServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=addresses[0].port,
            properties={"game": game, "host": host},
            server=f"anthill-{name}.local.",
            parsed_addresses=[address.host for address in addresses],
        )
        await self._responder.async_register_service(info, cooperating_responders=True)

    def browse(self, found: Callable[[str, list[Address]], None]) -> None:
        """Ask twice. Answers to a private port come at once, and to this process alone; the
        shared port hears tables that open later, and gets through firewalls that allow mDNS."""

        def changed(
            zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
        ) -> None:
            if state_change is not ServiceStateChange.Removed and len(self._tasks) < 256:
                task = asyncio.create_task(self._resolve(zeroconf, name, found))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

        self._asker = self._open(unicast=True)
        for zc in filter(None, (self._asker, self._responder)):
            asking = _question(zc.zeroconf)
            self._browsers.append(
                AsyncServiceBrowser(zc.zeroconf, SERVICE, handlers=[changed], question_type=asking)
            )

    async def _resolve(
        self, zeroconf: Zeroconf, name: str, found: Callable[[str, list[Address]], None]
    ) -> None:
        with suppress(Exception):  # anyone on the network can announce any nonsense
            info = AsyncServiceInfo(SERVICE, name)
            if await info.async_request(zeroconf, 3000, _question(zeroconf)) and info.port:
                hosts = info.parsed_scoped_addresses()[:ADDRESSES]
                game = info.decoded_properties.get("game") or ""
                found(game, [Address(host, info.port) for host in hosts])

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for browser in self._browsers:
            await browser.async_cancel()
        await asyncio.gather(*(zc.async_close() for zc in (self._asker, self._responder) if zc))
