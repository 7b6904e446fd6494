"""`anthill doctor`: each check really does the thing, and each failure says what to do."""

import os
import sys
import tempfile
import textwrap
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from enum import StrEnum
from ipaddress import ip_address
from pathlib import Path

from anthill.bots import expert
from net.errors import AnthillError
from net.lan.addresses import DEFAULT_PORT, own_addresses
from net.lan.browser import LOCAL_NETWORK_PERMISSION
from net.lan.tcp import listen_error, listening_socket
from net.session import AutoplayConfig, Browser, Home, LanConfig, Launcher, TableConfig
from tui import settings
from tui.console import capabilities
from tui.console.output import say_verbatim
from tui.errors import CommandError

_BY_ADDRESS = "Friends can still use the `anthill join ADDRESS` that the lobby shows."


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAIL = "FAIL"


Finding = tuple[Grade, str]


async def examine(bind: str | None) -> None:
    failed = []
    async for part, (grade, text) in _findings(bind):
        start = f"{grade:<5} {part:<10} "
        wrapper = textwrap.TextWrapper(79, start, " " * len(start), break_long_words=False)
        wrapper.break_on_hyphens = False
        say_verbatim(wrapper.fill(text))
        if grade is Grade.FAIL:
            failed.append(part)
    if failed:
        raise CommandError(f"These need mending: {', '.join(failed)}.")


async def _findings(bind: str | None) -> AsyncIterator[tuple[str, Finding]]:
    home = Home()
    yield "terminal", _terminal()
    yield "data", _data(home)
    yield "settings", _settings(home)
    yield (
        "expert",
        (Grade.FAIL, why) if (why := expert.unavailable_reason()) else (Grade.OK, "numpy loads."),
    )
    yield "interfaces", _interfaces(bind)
    yield "port", _port(bind)
    yield "multicast", await _multicast(bind)


def _terminal() -> Finding:
    if not capabilities.has_terminal():
        return Grade.NOTE, "There is none here. Over SSH use `ssh -t`; or play with --plain."
    if capabilities.is_dumb_terminal():
        return Grade.NOTE, "It cannot move its cursor, so games will be line by line."
    width, height = os.get_terminal_size()
    if width < 80 or height < 23:
        return Grade.FAIL, f"It is {width}x{height}. Enlarge it to 80x24, or play with --plain."
    usual = "A Windows console" if sys.platform == "win32" else "TERM is not set"
    looks = (
        f"{os.environ.get('TERM') or usual}, {width}x{height}, {capabilities.colours():,} colours"
    )
    if not capabilities.supports_utf8():
        return Grade.NOTE, f"{looks}, ASCII only. If it can show UTF-8, set LANG=C.UTF-8."
    return Grade.OK, f"{looks}, UTF-8."


def _data(home: Home) -> Finding:
    try:
        home.check_writable()
    except AnthillError as error:
        return Grade.FAIL, f"{error} Make room there, or set ANTHILL_HOME to another folder."
    return Grade.OK, f"Games are saved in {home.games}"


def _settings(home: Home) -> Finding:
    try:
        settings.load(home.settings)
    except AnthillError as error:
        return Grade.FAIL, f"{error} Correct it, or delete the file."
    return Grade.OK, f"{home.settings}{'' if home.settings.exists() else ' (none yet)'}"


def _interfaces(bind: str | None) -> Finding:
    addresses = own_addresses(bind)
    try:
        listening_socket(bind, 0).close()
    except OSError as error:
        return Grade.FAIL, f"{listen_error(error, bind, 0)} Change --bind or ANTHILL_BIND."
    if ip_address(addresses[0]).is_loopback:
        remedy = "Drop --bind" if bind else "Connect to a network"
        return Grade.NOTE, f"Only players on this machine can join. {remedy} to play over a LAN."
    several = " If friends reach only one, give it to --bind." if len(addresses) > 1 else ""
    return Grade.OK, f"{', '.join(addresses)}.{several}"


def _port(bind: str | None) -> Finding:
    try:
        listening_socket(bind, DEFAULT_PORT).close()
    except OSError as error:
        return Grade.NOTE, f"{listen_error(error, bind, None)} A table will try another."
    untested = "Whether a firewall lets friends in to it cannot be tested from here."
    return Grade.OK, f"TCP {DEFAULT_PORT} is free. {untested}"


async def _multicast(bind: str | None) -> Finding:
    """Open a table, and look for it on the interface that friends use, and on no other."""
    bind = own_addresses(bind)[0]
    async with AsyncExitStack() as stack:
        home = Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        try:
            table = await Launcher("doctor", home, AutoplayConfig(), LanConfig(bind, 0)).host(
                TableConfig()
            )
        except AnthillError as error:
            return Grade.FAIL, f"No test table could be opened. {error}"
        stack.push_async_callback(table.close)
        browser = await stack.enter_async_context(Browser(bind))
        game = table.status.game_id
        seen = await browser.until(lambda: any(t.info.game == game for t in browser.tables), 3)
        if (network := table.status.network) and (trouble := network.mdns_trouble):
            return Grade.FAIL, f"{trouble}. Stop whatever holds UDP 5353. {_BY_ADDRESS}"
        if not seen:
            remedy = "Let UDP 5353 through the firewall, and leave any VPN."
            remedy += f" {LOCAL_NETWORK_PERMISSION}" if sys.platform == "darwin" else ""
            return Grade.FAIL, f"A test table could not be found. {remedy} {_BY_ADDRESS}"
        if ip_address(bind).is_loopback:
            return Grade.NOTE, "It works within this machine. No network was tested."
        untested = "That the network carries it is untested: try `anthill list` on another machine."
        return Grade.OK, f"This machine announced and found a test table on {bind}. {untested}"
