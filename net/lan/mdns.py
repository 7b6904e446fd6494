"""Finding tables by mDNS. An announcement may be stale, so `browser.py` calls each table."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from zeroconf import (  # type: ignore[attr-defined]  # its `__all__` omits the DNS classes
    DNSOutgoing,
    DNSQuestion,
    DNSQuestionType,
    IPVersion,
    ServiceStateChange,
    Zeroconf,
    current_time_millis,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from net.lan.addresses import own_addresses
from net.limits import MAX_ADDRESSES
from net.protocol.wire.address import Address

SERVICE = "_anthill._tcp.local."
# RFC 6762 doubles the interval, and so finds nothing for minutes after a link comes up.
ASK_SECONDS = 5
_PTR, _IN = 12, 1  # a DNS record's type and class
_MOST_NAMES = 256
log = logging.getLogger(__name__)

Found = Callable[[str, list[Address]], None]  # told of a game, and where it says that it is


class Announcement(NamedTuple):
    game: str
    host: str
    port: int


class Discovery:
    """It starts afresh whenever this machine's addresses change."""

    def __init__(self, bind: str | None, found: Found, looking: Callable[[], bool]) -> None:
        self.trouble = ""
        self._bind, self._found, self._looking = bind, found, looking
        self._announcement: Announcement | None = None
        self._open(own_addresses(bind))
        self._refreshing = asyncio.create_task(self._refresh())

    def _open(self, addresses: list[str]) -> None:
        """Ask twice. Answers to a private port come at once, and to this process alone; the
        shared port hears tables that open later, and gets through firewalls that allow mDNS."""
        self._addresses, self.trouble, self._endpoints = addresses, "", list[_Endpoint]()
        ipv4 = [address for address in addresses if ":" not in address]
        ipv6 = [address for address in addresses if ":" in address]
        for interfaces in filter(None, (ipv4, ipv6)):
            for private in (False, True):
                try:
                    self._endpoints.append(_Endpoint(interfaces, private, self._found))
                except (OSError, RuntimeError) as error:
                    log.warning("No mDNS: %s", error)
                    if addresses[0] in interfaces:
                        reason = getattr(error, "strerror", None) or error
                        self.trouble = f"mDNS cannot start ({reason})"

    async def announce(self, announcement: Announcement) -> None:
        self._announcement = announcement
        for endpoint in self._endpoints:
            await endpoint.announce(announcement, self._addresses)

    async def _refresh(self) -> None:
        since_asking = 0
        while True:
            await asyncio.sleep(1)
            if (addresses := own_addresses(self._bind)) != self._addresses:
                await self._close_endpoints()
                self._open(addresses)
                if self._announcement:
                    await self.announce(self._announcement)
            since_asking += 1
            if since_asking >= ASK_SECONDS and self._looking():
                since_asking = 0
                for endpoint in self._endpoints:
                    endpoint.ask()

    async def _close_endpoints(self) -> None:
        await asyncio.gather(*(endpoint.close() for endpoint in self._endpoints))

    async def close(self) -> None:
        self._refreshing.cancel()
        await self._close_endpoints()


class _Endpoint:
    """One address family, on the shared port 5353 or on a private one.

    A QM question asks for its answer by multicast, and a QU one for an answer sent straight back.
    A responder drops a QM question that it has just heard, so the private port asks by QU. The
    shared port cannot: another process might get the answer.
    """

    def __init__(self, interfaces: list[str], private: bool, found: Found) -> None:
        version = IPVersion.V6Only if ":" in interfaces[0] else IPVersion.V4Only
        self._zeroconf = AsyncZeroconf(interfaces, unicast=private, ip_version=version)
        self._private, self._found = private, found
        self._asking = DNSQuestionType.QU if private else DNSQuestionType.QM
        self._resolving: dict[str, asyncio.Task[None]] = {}  # by the name that was announced
        self._browser = AsyncServiceBrowser(
            self._zeroconf.zeroconf, SERVICE, handlers=[self._changed], question_type=self._asking
        )

    async def announce(self, announcement: Announcement, addresses: list[str]) -> None:
        if self._private:
            return
        # The name is random and ASCII, so it needs no probing and no player's name can spoil it.
        name = f"{announcement.game}-{os.urandom(4).hex()}"
        info = AsyncServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=announcement.port,
            properties={"game": announcement.game, "host": announcement.host},
            server=f"anthill-{name}.local.",
            parsed_addresses=[address.partition("%")[0] for address in addresses],
        )
        await self._zeroconf.async_register_service(info, cooperating_responders=True)

    def ask(self) -> None:
        question, packet = DNSQuestion(SERVICE, _PTR, _IN), DNSOutgoing(0)
        question.unicast = self._private
        packet.add_question(question)
        # Tables that we know of need not answer again: RFC 6762, section 7.1.
        known = self._zeroconf.zeroconf.cache.async_all_by_details(SERVICE, _PTR, _IN)
        now = current_time_millis()
        for record in known[:_MOST_NAMES]:
            if not record.is_stale(now):
                packet.add_answer_at_time(record, now)
        self._zeroconf.zeroconf.async_send(packet)
        for name, task in list(self._resolving.items()):  # the browser tells only of changes
            if task.done():
                self._resolving[name] = asyncio.create_task(self._resolve(name))

    def _changed(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if earlier := self._resolving.pop(name, None):
            earlier.cancel()
        if state_change is not ServiceStateChange.Removed:
            self._resolving[name] = asyncio.create_task(self._resolve(name))
        if len(self._resolving) > _MOST_NAMES:
            self._resolving.pop(next(iter(self._resolving))).cancel()

    async def _resolve(self, name: str) -> None:
        with suppress(Exception):  # anyone on the network can announce any nonsense
            # All who wait for zeroconf to start share one future, which must not be cancelled.
            await asyncio.shield(self._zeroconf.zeroconf.async_wait_for_start())
            info = AsyncServiceInfo(SERVICE, name)
            if await info.async_request(self._zeroconf.zeroconf, 3000, self._asking) and info.port:
                hosts = info.parsed_scoped_addresses()[:MAX_ADDRESSES]
                game = info.decoded_properties.get("game") or ""
                self._found(game, [Address(host, info.port) for host in hosts])

    async def close(self) -> None:
        for task in self._resolving.values():
            task.cancel()
        if not self._browser.done:
            await self._browser.async_cancel()
        await self._zeroconf.async_close()
