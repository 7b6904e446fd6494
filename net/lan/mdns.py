"""Announcing and finding tables by mDNS. An announcement may be stale: see `browser.py`."""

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
# The time between our own mDNS queries. The schedule of RFC 6762 keeps doubling it, and so could
# find nothing for minutes after the network comes up.
ASK_SECONDS = 5
_TYPE_PTR = 12  # DNS's number for a pointer record
_CLASS_IN = 1  # DNS's number for the internet class
_MAX_SERVICE_NAMES = 256
_RESOLVE_TIMEOUT_MS = 3000
log = logging.getLogger(__name__)

# Called with the id of a game, and the addresses that were announced for it.
FoundCallback = Callable[[str, list[Address]], None]


class Announcement(NamedTuple):
    """What is announced of a table: the game's id, the host's name, and this process's port."""

    game: str
    host: str
    port: int


class Discovery:
    """Finds tables by mDNS, and can announce ours. It restarts when our addresses change.

    It calls `on_found` for each table that it hears of, and repeats its question for as long as
    `is_looking()` is true.
    """

    def __init__(
        self, bind: str | None, on_found: FoundCallback, is_looking: Callable[[], bool]
    ) -> None:
        self.failure = ""  # why mDNS does not work on our likeliest address
        self._bind = bind
        self._on_found = on_found
        self._is_looking = is_looking
        self._announcement: Announcement | None = None
        self._open_endpoints(own_addresses(bind))
        self._refresh_task = asyncio.create_task(self._refresh_forever())

    def _open_endpoints(self, addresses: list[str]) -> None:
        """Open two endpoints for each address family: on the shared port, and on a private one.

        The shared port is 5353, which every mDNS program uses. It hears tables that open later, and
        gets through firewalls that allow mDNS. Answers to a private port come at once, and to this
        process alone.
        """
        self.failure = ""
        self._addresses = addresses
        self._endpoints: list[_Endpoint] = []
        ipv4 = [address for address in addresses if ":" not in address]
        ipv6 = [address for address in addresses if ":" in address]
        for interfaces in (ipv4, ipv6):
            if interfaces:
                self._open_endpoint(interfaces, private=False)
                self._open_endpoint(interfaces, private=True)

    def _open_endpoint(self, interfaces: list[str], private: bool) -> None:
        try:
            self._endpoints.append(_Endpoint(interfaces, private, self._on_found))
        except (OSError, RuntimeError) as error:
            log.warning("No mDNS: %s", error)
            if self._addresses[0] in interfaces:
                reason = getattr(error, "strerror", None) or error
                self.failure = f"Network discovery (mDNS) cannot start ({reason})"

    async def announce(self, announcement: Announcement) -> None:
        """Announce our table, now and after every restart."""
        self._announcement = announcement
        for endpoint in self._endpoints:
            await endpoint.announce(announcement, self._addresses)

    async def _refresh_forever(self) -> None:
        seconds_since_asking = 0
        while True:
            await asyncio.sleep(1)
            await self._restart_if_addresses_changed()
            seconds_since_asking += 1
            if seconds_since_asking >= ASK_SECONDS and self._is_looking():
                seconds_since_asking = 0
                for endpoint in self._endpoints:
                    endpoint.ask()

    async def _restart_if_addresses_changed(self) -> None:
        addresses = own_addresses(self._bind)
        if addresses == self._addresses:
            return
        await self._close_endpoints()
        self._open_endpoints(addresses)
        if self._announcement:
            await self.announce(self._announcement)

    async def _close_endpoints(self) -> None:
        await asyncio.gather(*(endpoint.close() for endpoint in self._endpoints))

    async def close(self) -> None:
        """Withdraw our announcement, and stop looking."""
        self._refresh_task.cancel()
        await self._close_endpoints()


class _Endpoint:
    """A zeroconf instance for one address family, on the shared port 5353 or on a private one.

    A QM question asks for its answer by multicast, and a QU one for an answer sent straight back.
    A responder drops a QM question that it has just heard, so the private port asks by QU. The
    shared port cannot: another process might get the answer.
    """

    def __init__(self, interfaces: list[str], private: bool, on_found: FoundCallback) -> None:
        version = IPVersion.V6Only if ":" in interfaces[0] else IPVersion.V4Only
        self._async_zeroconf = AsyncZeroconf(interfaces, unicast=private, ip_version=version)
        self._zeroconf = self._async_zeroconf.zeroconf
        self._private = private
        self._on_found = on_found
        self._question_type = DNSQuestionType.QU if private else DNSQuestionType.QM
        # Maps each service's name to the task that looks up its addresses, the oldest first.
        self._resolving: dict[str, asyncio.Task[None]] = {}
        self._browser = AsyncServiceBrowser(
            self._zeroconf,
            SERVICE,
            handlers=[self._on_service_change],
            question_type=self._question_type,
        )

    async def announce(self, announcement: Announcement, addresses: list[str]) -> None:
        """Register our table as a service. Only the shared port does so."""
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
        await self._async_zeroconf.async_register_service(info, cooperating_responders=True)

    def ask(self) -> None:
        """Ask for tables again, and report again those that are known."""
        self._zeroconf.async_send(self._build_query())
        # zeroconf's browser reports only changes, so a known service is resolved again here.
        for name, task in list(self._resolving.items()):
            if task.done():
                self._resolving[name] = asyncio.create_task(self._resolve(name))

    def _build_query(self) -> DNSOutgoing:
        question = DNSQuestion(SERVICE, _TYPE_PTR, _CLASS_IN)
        question.unicast = self._private
        packet = DNSOutgoing(flags=0)
        packet.add_question(question)
        # List the tables that we know of, so that they need not answer: RFC 6762, section 7.1.
        known = self._zeroconf.cache.async_all_by_details(SERVICE, _TYPE_PTR, _CLASS_IN)
        now = current_time_millis()
        for record in known[:_MAX_SERVICE_NAMES]:
            if not record.is_stale(now):
                packet.add_answer_at_time(record, now)
        return packet

    def _on_service_change(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if name in self._resolving:
            self._resolving.pop(name).cancel()
        if state_change is not ServiceStateChange.Removed:
            self._resolving[name] = asyncio.create_task(self._resolve(name))
        if len(self._resolving) > _MAX_SERVICE_NAMES:
            oldest = next(iter(self._resolving))
            self._resolving.pop(oldest).cancel()

    async def _resolve(self, name: str) -> None:
        """Look up a service's game and addresses, and report them."""
        with suppress(Exception):  # anyone on the network can announce any nonsense
            # All who wait for zeroconf to start share one future, which must not be cancelled.
            await asyncio.shield(self._zeroconf.async_wait_for_start())
            info = AsyncServiceInfo(SERVICE, name)
            resolved = await info.async_request(
                self._zeroconf, _RESOLVE_TIMEOUT_MS, self._question_type
            )
            if resolved and info.port:
                hosts = info.parsed_scoped_addresses()[:MAX_ADDRESSES]
                game = info.decoded_properties.get("game") or ""
                self._on_found(game, [Address(host, info.port) for host in hosts])

    async def close(self) -> None:
        for task in self._resolving.values():
            task.cancel()
        if not self._browser.done:
            await self._browser.async_cancel()
        await self._async_zeroconf.async_close()
