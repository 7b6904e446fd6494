"""`anthill doctor`: checks of this machine. Each really tries the thing, and says what to do."""

import os
import sys
import tempfile
import textwrap
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from enum import StrEnum
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from anthill.bots import expert
from net.errors import AnthillError
from net.lan.addresses import DEFAULT_PORT, own_addresses
from net.lan.browser import LOCAL_NETWORK_PERMISSION
from net.lan.tcp import listen_error, listening_socket
from net.session import AutoplayConfig, Browser, Home, LanConfig, Launcher, Table, TableConfig
from tui import settings
from tui.console import capabilities
from tui.console.output import say_verbatim
from tui.errors import CommandError

_SEARCH_SECONDS = 3
# The smallest window that the screen fits. This is `MIN_WINDOW` of tui/screen/sizes.py, which is
# not imported because it would load Textual.
_MIN_COLUMNS = 80
_MIN_ROWS = 23
_JOIN_BY_ADDRESS = "Friends can still use the `anthill join ADDRESS` that the lobby shows."


class Grade(StrEnum):
    """How a check came out. Only FAIL makes the command fail."""

    OK = "ok"
    NOTE = "note"
    FAIL = "FAIL"


class Finding(NamedTuple):
    """The result of one check, with its explanation."""

    grade: Grade
    text: str


async def run(bind: str | None) -> None:
    """Print the result of each check as it is made, and raise CommandError if any failed."""
    failed = []
    async for name, finding in _run_checks(bind):
        _print_finding(name, finding)
        if finding.grade is Grade.FAIL:
            failed.append(name)
    if failed:
        raise CommandError(f"These need fixing: {', '.join(failed)}.")


async def _run_checks(bind: str | None) -> AsyncIterator[tuple[str, Finding]]:
    home = Home()
    yield "terminal", _check_terminal()
    yield "data", _check_data_folder(home)
    yield "settings", _check_settings(home)
    yield "expert", _check_expert()
    yield "interfaces", _check_interfaces(bind)
    yield "port", _check_port(bind)
    yield "multicast", await _check_multicast(bind)


def _print_finding(name: str, finding: Finding) -> None:
    heading = f"{finding.grade:<5} {name:<10} "
    paragraph = textwrap.fill(
        finding.text,
        width=79,
        initial_indent=heading,
        subsequent_indent=" " * len(heading),
        break_long_words=False,
        break_on_hyphens=False,
    )
    say_verbatim(paragraph)


def _check_terminal() -> Finding:
    if not capabilities.has_terminal():
        return Finding(
            Grade.NOTE, "No terminal was found. Over SSH use `ssh -t`; or play with --plain."
        )
    if capabilities.is_dumb_terminal():
        return Finding(Grade.NOTE, "It cannot move its cursor, so games will be line by line.")
    width, height = os.get_terminal_size()
    size = f"{width}x{height}"
    if width < _MIN_COLUMNS or height < _MIN_ROWS:
        return Finding(Grade.FAIL, f"It is {size}. Enlarge it to 80x24, or play with --plain.")
    kind = os.environ.get("TERM")
    if not kind:
        kind = "A Windows console" if sys.platform == "win32" else "TERM is not set"
    summary = f"{kind}, {size}, {capabilities.colour_count():,} colours"
    if not capabilities.supports_utf8():
        return Finding(
            Grade.NOTE, f"{summary}, ASCII only. If it can show UTF-8, set LANG=C.UTF-8."
        )
    return Finding(Grade.OK, f"{summary}, UTF-8.")


def _check_data_folder(home: Home) -> Finding:
    try:
        home.check_writable()
    except AnthillError as error:
        remedy = "Make room there, or set ANTHILL_HOME to another folder."
        return Finding(Grade.FAIL, f"{error} {remedy}")
    return Finding(Grade.OK, f"Games are saved in {home.games}")


def _check_settings(home: Home) -> Finding:
    try:
        settings.load(home.settings)
    except AnthillError as error:
        return Finding(Grade.FAIL, f"{error} Correct it, or delete the file.")
    if not home.settings.exists():
        return Finding(Grade.OK, f"{home.settings} (none yet)")
    return Finding(Grade.OK, str(home.settings))


def _check_expert() -> Finding:
    reason = expert.unavailable_reason()
    if reason:
        return Finding(Grade.FAIL, reason)
    return Finding(Grade.OK, "numpy loads.")


def _check_interfaces(bind: str | None) -> Finding:
    addresses = own_addresses(bind)
    try:
        listening_socket(bind, 0).close()
    except OSError as error:
        return Finding(Grade.FAIL, f"{listen_error(error, bind, 0)} Change --bind or ANTHILL_BIND.")
    if ip_address(addresses[0]).is_loopback:
        remedy = "Drop --bind" if bind else "Connect to a network"
        text = f"Only players on this machine can join. {remedy} to play over a LAN."
        return Finding(Grade.NOTE, text)
    text = f"{', '.join(addresses)}."
    if len(addresses) > 1:
        text += " If friends reach only one, give it to --bind."
    return Finding(Grade.OK, text)


def _check_port(bind: str | None) -> Finding:
    try:
        listening_socket(bind, DEFAULT_PORT).close()
    except OSError as error:
        return Finding(Grade.NOTE, f"{listen_error(error, bind, None)} A table will try another.")
    caveat = "A firewall could still block it, which cannot be tested from here."
    return Finding(Grade.OK, f"TCP {DEFAULT_PORT} is free. {caveat}")


async def _check_multicast(bind: str | None) -> Finding:
    """Open a table, and look for it on the interface that friends use, and on no other."""
    address = own_addresses(bind)[0]
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        launcher = Launcher("doctor", Home(Path(folder)), AutoplayConfig(), LanConfig(address, 0))
        try:
            table = await launcher.host(TableConfig())
        except AnthillError as error:
            return Finding(Grade.FAIL, f"No test table could be opened. {error}")
        stack.push_async_callback(table.close)
        return await _search_for_table(table, address)


async def _search_for_table(table: Table, address: str) -> Finding:
    def is_listed() -> bool:
        return any(listing.info.game == table.status.game_id for listing in browser.tables)

    async with Browser(address) as browser:
        was_found = await browser.until(is_listed, _SEARCH_SECONDS)
    network = table.status.network
    if network and network.mdns_failure:
        remedy = "Stop the program that is using UDP port 5353."
        return Finding(Grade.FAIL, f"{network.mdns_failure}. {remedy} {_JOIN_BY_ADDRESS}")
    if not was_found:
        remedy = "Let UDP 5353 through the firewall, and turn off any VPN."
        if sys.platform == "darwin":
            remedy += f" {LOCAL_NETWORK_PERMISSION}"
        return Finding(Grade.FAIL, f"A test table could not be found. {remedy} {_JOIN_BY_ADDRESS}")
    if ip_address(address).is_loopback:
        return Finding(Grade.NOTE, "It works within this machine. No network was tested.")
    caveat = "To test the network itself, try `anthill list` on another machine."
    text = f"This machine announced and found a test table on {address}. {caveat}"
    return Finding(Grade.OK, text)
