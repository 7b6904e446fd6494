"""What a relay, a false table and an older version can and cannot do. All are set up here."""

import asyncio
import ssl
from contextlib import asynccontextmanager, suppress

import pytest

from net import limits
from net.errors import PasswordError, ProtocolError, TableError
from net.lan import tls
from net.protocol.links.link import Link, frame
from net.protocol.links.messages import Greeting, PasswordChallenge
from net.session import Address, TableConfig, ask_table
from tests.support.friends import LOOPBACK, Friends, address_of, join, until_failure, wait_until
from tests.support.screen import screen

SEED = b"a seed that must stay a secret!!"
VERSION_1_GREETING = frame(Greeting(1, 1, "1.0.0"))


@pytest.fixture
async def player(tmp_path, monkeypatch):
    """Makes launchers that meet only where told to: mDNS and gossip would lead round any relay."""
    monkeypatch.setattr("net.lan.mdns._Endpoint._on_service_change", lambda *_, **__: None)
    monkeypatch.setattr("net.protocol.lockstep.presence.Presence.addresses", lambda *_: [])
    monkeypatch.setattr("net.limits.GUESS_SECONDS", 0)
    friends = Friends(tmp_path)
    yield friends.launcher
    await friends.close()


async def start(host, *guests):
    await wait_until(host, lambda: len(host.status.lobby.seats) > len(guests))
    host.start()
    for table in (host, *guests):
        await wait_until(table, lambda: table.status.game)  # noqa: B023


@asynccontextmanager
async def relay(target, own_certificate=False, piece=1 << 16):
    """Forward connections to an address. Yield our own address, and all that we could read."""
    seen = bytearray()
    tasks = set()

    async def copy(reader, writer):
        with suppress(OSError):
            while not reader.at_eof():
                data = await reader.read(piece)
                seen.extend(data)
                writer.write(data)
                await writer.drain()
        writer.close()

    async def serve(reader, writer):
        tasks.add(asyncio.current_task())
        far_reader, far_writer = await asyncio.open_connection(target.host, target.port)
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            if own_certificate:
                greeting = frame(Greeting())
                far_writer.write(await reader.readexactly(len(greeting)))
                await far_reader.readexactly(len(greeting))
                await far_writer.start_tls(tls._client_context())
                writer.write(greeting)
                await writer.start_tls(tls.server_identity.__wrapped__().context)
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))
        writer.close()
        far_writer.close()

    server = await asyncio.start_server(serve, LOOPBACK, 0)
    yield Address(*server.sockets[0].getsockname()), seen
    server.close()
    for task in tasks:
        task.cancel()


@pytest.mark.parametrize("piece", [1, 1 << 16])
async def test_a_recording_relay_sees_no_name_chat_or_seed(player, piece):
    host = await player("annabel", password="sesame").host(TableConfig(seed=SEED))
    async with relay(address_of(host), piece=piece) as (address, seen):
        guest = await join(player("roberto", password="sesame"), host, via=address)
        await start(host, guest)
        guest.say("my hand is dreadful")
        await wait_until(host, lambda: host.status.chat_lines)
    assert len(seen) > 3000
    secrets = (b"annabel", b"roberto", b"dreadful", SEED, host.status.game_id.encode())
    assert not [secret for secret in secrets if secret in seen]


async def test_a_relay_with_its_own_certificate_is_refused_at_an_open_table(player):
    host = await player("ann").host(TableConfig(seed=SEED))
    async with relay(address_of(host), own_certificate=True) as (address, seen):
        await join(player("bob"), host, via=address)
        await wait_until(host, lambda: b"proof of your key is wrong" in seen)
    assert len(host.status.lobby.seats) == 1
    assert SEED not in seen


async def test_a_relay_with_its_own_certificate_is_refused_at_a_locked_table(player):
    host = await player("ann", password="sesame").host(TableConfig(seed=SEED))
    async with relay(address_of(host), own_certificate=True) as (address, seen):
        guest = await join(player("bob", password="sesame"), host, via=address)
        await wait_until(guest, lambda: b"proof of your key is wrong" in seen)
    assert b"Knock" not in seen
    assert b"bob" not in seen
    assert not guest.status.lobby.rules


async def test_a_relay_with_its_own_certificate_is_refused_between_known_seats(player):
    bob = player("bob")
    host = await player("ann").host(TableConfig(seed=SEED))
    guest = await join(bob, host)
    await start(host, guest)
    await guest.close()
    folder = bob.home.seats()[0].folder
    (folder.path / "leads").unlink(missing_ok=True)
    async with relay(address_of(host), own_certificate=True) as (address, seen):
        again = await bob.resume(folder, address)
        await wait_until(host, lambda: b"proof of your key is wrong" in seen)
    assert again.status.game.in_sync == 1
    assert b"Entries" not in seen
    assert b"Notes" not in seen


@pytest.mark.parametrize(
    "sent",
    [VERSION_1_GREETING + b"\0\0\0\1\xc0", frame(Greeting()) + frame(PasswordChallenge(b"plain"))],
)
async def test_an_older_version_and_plain_text_get_only_our_greeting(player, sent):
    host = await player("ann").host(TableConfig())
    reader, writer = await asyncio.open_connection(LOOPBACK, address_of(host).port)
    writer.write(sent)
    assert await reader.read() == frame(Greeting())
    writer.close()
    told = "runs Anthill 1.0.0" in host.status.network.other_version
    assert told == sent.startswith(VERSION_1_GREETING)


async def test_a_table_of_an_older_version_is_told_nothing_but_our_greeting():
    heard = asyncio.get_running_loop().create_future()

    async def serve(reader, writer):
        writer.write(VERSION_1_GREETING)
        heard.set_result(await reader.read())
        writer.close()

    async with await asyncio.start_server(serve, LOOPBACK, 0) as server:
        with pytest.raises(TableError, match=r"runs Anthill 1\.0\.0.*Update the older"):
            await ask_table(Address(*server.sockets[0].getsockname()), LOOPBACK)
        assert await heard == frame(Greeting())


def test_a_handshake_that_never_ends_is_refused():
    tunnel = tls.Tunnel(Link(Address(LOOPBACK, 1), False, 0))
    tunnel.open(frame(Greeting()) + b"\x16\x03\x01\x00\x04\x01\x00\xff\xff")  # a long ClientHello
    with pytest.raises(ProtocolError, match="too long"):
        for _ in range(limits.MAX_TLS_HANDSHAKE_BYTES // 1000 + 1):
            tunnel.open(b"\x16\x03\x01\x03\xe8" + bytes(1000))


def test_nothing_older_than_tls_1_3_is_spoken():
    old = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    old.check_hostname = False
    old.maximum_version = ssl.TLSVersion.TLSv1_2
    client_hello = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        old.wrap_bio(ssl.MemoryBIO(), client_hello).do_handshake()
    with pytest.raises(ProtocolError):
        tls.Tunnel(Link(Address(LOOPBACK, 1), False, 0)).open(
            frame(Greeting()) + client_hello.read()
        )


async def test_with_the_host_gone_a_restarted_guest_checks_the_password(player):
    bob = player("bob", password="sesame")
    host = await player("ann", password="sesame").host(TableConfig())
    guest = await join(bob, host)
    await start(host, guest)
    await asyncio.gather(host.close(), guest.close())
    guest = await player("bob").resume(bob.home.seats()[0].folder)
    wrong = await join(player("eve", password="sesamy"), guest, watch=True)
    with pytest.raises(PasswordError, match="not the table's password"):
        await until_failure(wrong)
    right = await join(player("cy", password="sesame"), guest, watch=True)
    await wait_until(right, lambda: right.status.game)


async def test_watchers_are_named_to_everyone_as_they_come_and_go(player):
    host = await player("ann").host(TableConfig(first="ann"))
    async with screen("join", address_of(host)) as seen:
        early = await join(player("[b]eve"), host, watch=True)
        await seen.see(r"\[b\]eve is watching")
        await start(host, seen.table)
        await seen.see(r"Watching: \[b\]eve")
        late = await join(player("zed"), seen.table, watch=True)  # through the guest, not the host
        for table in (host, early):
            await wait_until(table, lambda: set(table.status.watchers) == {"[b]eve", "zed"})  # noqa: B023
        await late.close()
        await seen.see("zed stopped watching")
        await wait_until(host, lambda: host.status.watchers == ("[b]eve",))
