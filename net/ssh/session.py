"""One visitor's SSH session, joined to their process by a pseudo-terminal or by pipes."""

import asyncio
import fcntl
import os
import re
import signal
import struct
import termios
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Protocol

import asyncssh

from net import limits
from net.errors import AnthillError, RefusedError
from net.ssh.child import Visit
from net.ssh.fork_server import VisitorProcess, start_visitor
from net.ssh.line_editor import LineEditor
from net.ssh.program import VisitorProgram
from net.ssh.signals import AWAY, BACK
from net.ssh.ticket import Ticket

_THEIRS = ("TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE")
_HARMLESS = re.compile(r"[\w.@+-]{1,64}", re.ASCII)
# A process that was killed has left its screen up: cursor, wrapping, pasting, keys and title.
_RESTORE_TERMINAL = b"\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h\x1b[23;2t"
_EDITING_KEYS = {
    asyncssh.PTY_VERASE: termios.VERASE,
    asyncssh.PTY_VKILL: termios.VKILL,
    asyncssh.PTY_WERASE: termios.VWERASE,
    asyncssh.PTY_VINTR: termios.VINTR,
    asyncssh.PTY_VEOF: termios.VEOF,
}
_IUTF8 = 0x4000  # on Linux and macOS alike; `termios` names it only from Python 3.13
_WIDEST, _TALLEST = 500, 200
_ONLY_THE_GAME = (
    "This is a game of Anthill, and runs no commands. Connect without one.\r\n"
    "For plain mode, use `ssh -t` and end the line with `plain`."
)
_MOST_AT_THE_DOOR = 4096  # bytes, in all their answers
# How often a quiet client is asked whether it is there. Only at a table does anyone need to know
# soon, and probing is all that an idle visitor costs.
_SEATED_PROBE_SECONDS = limits.SSH_SILENCE_SECONDS / 3
_IDLE_PROBE_SECONDS = 30.0


def visitor_environment(terminal_type: str | None, sent: Mapping[bytes, bytes]) -> dict[str, str]:
    """Pick the variables that describe a visitor's terminal, from all that their client sent."""
    asked = {name: sent.get(name.encode(), b"").decode("latin-1") for name in _THEIRS}
    asked["TERM"] = terminal_type or "dumb"
    environment = {name: value for name, value in asked.items() if _HARMLESS.fullmatch(value)}
    # Many clients name no locale, and nearly all terminals have this one.
    environment.setdefault("LANG", "C.UTF-8")
    return environment


class GuestList(Protocol):
    """What a session needs from the server."""

    program: VisitorProgram

    async def admit(self, session: "Session") -> Ticket: ...

    def gone(self, session: "Session", dropped: bool) -> None: ...


class Session(asyncssh.SSHServerSession[bytes]):
    _channel: asyncssh.SSHServerChannel[bytes]

    def __init__(self, gateway: GuestList, name: str, fingerprint: str, address: str) -> None:
        self._gateway, self.address = gateway, address
        self.name, self.fingerprint = name, fingerprint  # as the client gave it; empty with no key
        self.ticket: Ticket | None = None
        self._arrived, self._asked_bytes = asyncio.Event(), 0
        self._input: asyncio.WriteTransport | None = None
        self._output: asyncio.ReadTransport | None = None
        self._task: asyncio.Task[None] | None = None
        self._ending = asyncio.Event()
        self._last_words, self._typed = "", b""
        self._process: VisitorProcess | None = None
        self._dropped = self._typed_all = False
        self._is_quiet = False
        self._is_watched = False  # they are probed so often that silence means an outage
        self._watch_timer: asyncio.TimerHandle | None = None
        self._reported_away = False

    # ---- What the guest asks for

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True  # `plain`, or else so that the refusal can be a sentence

    def session_started(self) -> None:
        self._set_seated(False)
        self._task = asyncio.create_task(self._serve())

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._typed += data
        self._pass_on()

    def eof_received(self) -> bool:
        self._typed_all = True
        self._pass_on()
        return True

    def _pass_on(self) -> None:
        if self._input is None:
            self._channel.pause_reading()  # until a question, or their process, is there
            self._arrived.set()
        elif not self._input.is_closing():
            self._input.write(self._typed)
            self._typed = b""
            if self._typed_all and not self._has_terminal:
                self._input.close()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._output and self._has_terminal and not self._output.is_closing():
            self._resize(self._output.get_extra_info("pipe").fileno())

    def pause_writing(self) -> None:
        if self._output:
            self._output.pause_reading()

    def resume_writing(self) -> None:
        if self._output:
            self._output.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._dropped = not self._ending.is_set()
        self._ending.set()
        self._arrived.set()

    @property
    def has_started(self) -> bool:
        return self._task is not None

    def set_away(self, away: bool) -> None:
        """Their link has gone quiet, or is back. Their process keeps the seat meanwhile."""
        self._is_quiet = away
        self._report_away()

    def _report_away(self) -> None:
        away = self._is_quiet and self._is_watched
        if away != self._reported_away and self._process:
            self._reported_away = away
            self._process.send_signal(AWAY if away else BACK)

    def _set_seated(self, seated: bool) -> None:
        """Probe their link often while they are at a table, and seldom while they are not."""
        if self._ending.is_set():
            return
        interval = _SEATED_PROBE_SECONDS if seated else _IDLE_PROBE_SECONDS
        connection = self._channel.get_extra_info("connection")
        connection.set_keepalive(interval, round(limits.SSH_OUTAGE_SECONDS / interval))
        self._set_watched(False)
        if self._watch_timer:
            self._watch_timer.cancel()
        if seated:  # silence means nothing until the first probes have had time to be answered
            loop = asyncio.get_running_loop()
            self._watch_timer = loop.call_later(limits.SSH_SILENCE_SECONDS, self._set_watched, True)

    def _set_watched(self, watched: bool) -> None:
        self._is_watched = watched
        self._report_away()

    async def end(self, why: str) -> None:
        self._last_words = why
        self._ending.set()
        if self._task:
            await asyncio.wait([self._task])

    # ---- Questions, before they have a process

    def tell(self, text: str) -> None:
        with suppress(OSError):
            self._channel.write(text.replace("\n", "\r\n" if self._has_terminal else "\n").encode())

    async def ask(self, question: str, secret: bool = False) -> str:
        """Raises EOFError if they hang up, or press Ctrl+C. A secret is echoed as stars."""
        if not self._has_terminal:
            self.tell(f"{question} ")
        self._editor.begin(f"{question} ", secret)
        while True:
            byte = await self._next_byte()
            answer = self._editor.feed(byte)
            if answer is not None:
                break
        if byte == b"\r":
            self._typed = self._typed.removeprefix(b"\n")
        if not self._has_terminal:
            self.tell("\n")
        return answer

    @cached_property
    def _editor(self) -> LineEditor:
        width = self._channel.get_terminal_size()[0]
        terminal_type = self._channel.get_terminal_type() or "dumb"
        return LineEditor(self._echo, terminal_type, min(width, _WIDEST))

    def _echo(self, text: str) -> None:
        if self._has_terminal:
            with suppress(OSError):
                self._channel.write(text.encode())

    async def _next_byte(self) -> bytes:
        while not self._typed:
            if self._typed_all or self._ending.is_set():
                raise EOFError
            self._arrived.clear()
            self._channel.resume_reading()
            await self._arrived.wait()
        if self._asked_bytes > _MOST_AT_THE_DOOR:
            raise RefusedError("That is too much to be an answer.")
        self._asked_bytes += 1
        byte, self._typed = self._typed[:1], self._typed[1:]
        return byte

    # ---- Their process

    @property
    def _has_terminal(self) -> bool:
        return self._channel.get_terminal_type() is not None

    @property
    def _wants_plain(self) -> bool:
        """A person's plain mode. It needs a terminal: with none, a guest is taken for a script."""
        return self._has_terminal and self._channel.get_command() == "plain"

    def _resize(self, terminal: int) -> None:
        width, height, _, _ = self._channel.get_terminal_size()
        size = struct.pack("4H", min(height or 24, _TALLEST), min(width or 80, _WIDEST), 0, 0)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, size)

    def _use_their_editing_keys(self, terminal: int) -> None:
        modes = termios.tcgetattr(terminal)
        for theirs, ours in _EDITING_KEYS.items():
            if (key := self._channel.get_terminal_mode(theirs)) and key < 128:
                modes[6][ours] = bytes([key])
        if self._channel.get_terminal_mode(asyncssh.PTY_IUTF8) != 0:  # erase whole characters
            modes[0] |= _IUTF8
        termios.tcsetattr(terminal, termios.TCSANOW, modes)

    def _visit(self, ticket: Ticket) -> Visit:
        sent = self._channel.get_environment_bytes()
        environment = visitor_environment(self._channel.get_terminal_type(), sent)
        environment["ANTHILL_HOME"] = ticket.folder
        return Visit(self._gateway.program, ticket, environment, self._wants_plain)

    async def _serve(self) -> None:
        await asyncio.sleep(0)  # an eager task must not close a channel that is still opening
        code = 1
        try:
            if self._channel.get_command() is not None and not self._wants_plain:
                raise RefusedError(_ONLY_THE_GAME)
            self.ticket = await self._gateway.admit(self)
            code = await self._run(self.ticket)
        except EOFError:
            self.tell("\n")
        except (RefusedError, AnthillError, OSError) as error:
            self._last_words = getattr(error, "strerror", None) or str(error)
        finally:
            self._gateway.gone(self, self._dropped)
        with suppress(OSError):
            if self._last_words:
                self._channel.write_stderr(f"{self._last_words}\r\n".encode())
            self._channel.exit(code)

    async def _run(self, ticket: Ticket) -> int:
        if self._has_terminal:
            shown, draws = os.openpty()
            typed, reads = os.dup(shown), os.dup(draws)
            self._resize(shown)
            self._use_their_editing_keys(draws)
        else:
            (shown, draws), (reads, typed) = os.pipe(), os.pipe()
        loop, relay = asyncio.get_running_loop(), _Relay(self._channel)
        self._output, _ = await loop.connect_read_pipe(lambda: relay, os.fdopen(shown, "rb", 0))
        self._input, _ = await loop.connect_write_pipe(
            lambda: _Relay(self._channel), os.fdopen(typed, "wb", 0)
        )
        try:
            self._process = await start_visitor(self._visit(ticket), reads, draws, self._set_seated)
            self._pass_on()
            self._channel.resume_reading()
            return await self._see_out(self._process, relay)
        finally:
            self._output.close()
            if not self._input.is_closing():
                self._input.abort()

    async def _see_out(self, process: VisitorProcess, relay: "_Relay") -> int:
        process.ended.add_done_callback(lambda _: self._ending.set())
        await self._ending.wait()
        process.send_signal(signal.SIGHUP)
        await asyncio.wait([process.ended], timeout=1.2)
        process.send_signal(signal.SIGKILL)
        await asyncio.wait([process.ended])
        await asyncio.wait([relay.closed], timeout=0.2)
        plain = self._wants_plain or self._channel.get_terminal_type() in (None, "dumb")
        if process.exit_code is None and not plain:
            with suppress(OSError):
                self._channel.write(_RESTORE_TERMINAL)
        return process.exit_code or 0


class _Relay(asyncio.Protocol):
    """Each side is read only as fast as the other takes it, so a slow guest costs no memory."""

    def __init__(self, channel: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = channel
        self.closed = asyncio.get_running_loop().create_future()

    def data_received(self, data: bytes) -> None:
        with suppress(OSError):
            self._channel.write(data)

    def pause_writing(self) -> None:
        self._channel.pause_reading()

    def resume_writing(self) -> None:
        self._channel.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(None)
