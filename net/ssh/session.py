"""One visitor's SSH session, joined to their process by a pseudo-terminal or by pipes.

A session has three stages, which `Session._serve` goes through in order:

1. The server decides whether to admit the visitor, and may ask them questions.
2. Their process runs, and the session relays bytes in both directions.
3. The process exits, the connection is lost, or the server calls `end`. The process is then
   stopped if need be, and the visitor is given any closing message and an exit code.
"""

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
from typing import NamedTuple, Protocol

import asyncssh

from net import limits
from net.errors import AnthillError, RefusedError
from net.ssh.child import Visit
from net.ssh.fork_server import VisitorProcess, start_visitor
from net.ssh.line_editor import LineEditor
from net.ssh.program import VisitorProgram
from net.ssh.signals import AWAY, BACK
from net.ssh.ticket import Ticket

_TERMINAL_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE")
_HARMLESS_VALUE = re.compile(r"[\w.@+-]{1,64}", re.ASCII)
# Undoes what a killed process left set: the screen, cursor, wrapping, pasting, keys and title.
_RESTORE_TERMINAL = b"\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h\x1b[23;2t"
_EDITING_KEYS = {
    asyncssh.PTY_VERASE: termios.VERASE,
    asyncssh.PTY_VKILL: termios.VKILL,
    asyncssh.PTY_WERASE: termios.VWERASE,
    asyncssh.PTY_VINTR: termios.VINTR,
    asyncssh.PTY_VEOF: termios.VEOF,
}
_IUTF8 = 0x4000  # on Linux and macOS alike; `termios` names it only from Python 3.13
# Two indexes into the list that `termios.tcgetattr` returns.
_INPUT_FLAGS = 0
_CONTROL_CHARACTERS = 6
_MAX_COLUMNS = 500
_MAX_ROWS = 200
_MAX_ANSWER_BYTES = 4096  # the limit on all of one visitor's answers together
_HANG_UP_SECONDS = 1.2  # the time that a process has to save and exit, before it is killed
_LAST_OUTPUT_SECONDS = 0.2  # the time allowed for relaying an ended process's last output
# The intervals between probes, which are SSH keepalive requests to a quiet client. Only players at
# a table need to learn of an outage quickly. Other visitors are probed seldom, to save CPU time.
_SEATED_PROBE_SECONDS = limits.SSH_SILENCE_SECONDS / 3
_IDLE_PROBE_SECONDS = 30.0


def visitor_environment(terminal_type: str | None, sent: Mapping[bytes, bytes]) -> dict[str, str]:
    """Pick the variables that describe a visitor's terminal, from all that their client sent."""
    given = {name: sent.get(name.encode(), b"").decode("latin-1") for name in _TERMINAL_VARIABLES}
    given["TERM"] = terminal_type or "dumb"
    environment = {name: value for name, value in given.items() if _HARMLESS_VALUE.fullmatch(value)}
    # Many clients name no locale, and nearly all terminals have this one.
    environment.setdefault("LANG", "C.UTF-8")
    return environment


class _Streams(NamedTuple):
    """The file descriptors that join the server to a visitor's standard streams."""

    server_reads: int
    server_writes: int
    visitor_reads: int
    visitor_writes: int


def _open_pipes() -> _Streams:
    server_reads, visitor_writes = os.pipe()
    visitor_reads, server_writes = os.pipe()
    return _Streams(server_reads, server_writes, visitor_reads, visitor_writes)


class SessionOwner(Protocol):
    """What a session needs from the server."""

    program: VisitorProgram

    async def admit(self, session: "Session") -> Ticket: ...

    async def run_command(self, session: "Session", command: str) -> None: ...

    def session_ended(self, session: "Session", dropped: bool) -> None: ...


class Session(asyncssh.SSHServerSession[bytes]):
    """The server's side of one visitor's session, from its first question to its end."""

    _channel: asyncssh.SSHServerChannel[bytes]

    def __init__(self, server: SessionOwner, name: str, fingerprint: str, address: str) -> None:
        self.name = name  # the SSH user name, not yet cleaned
        # The fingerprint of the key that the client signed with, or "" if it has no key.
        self.fingerprint = fingerprint
        self.address = address
        self.ticket: Ticket | None = None  # None until the visitor is admitted
        self._server = server
        self._task: asyncio.Task[None] | None = None

        # The visitor's input
        self._typed = b""  # input not yet consumed by a question or by the visitor's process
        self._input_arrived = asyncio.Event()
        self._input_has_ended = False
        self._answer_bytes = 0  # the total size of the visitor's answers so far

        # The visitor's process
        self._process: VisitorProcess | None = None
        self._to_process: asyncio.WriteTransport | None = None
        self._from_process: asyncio.ReadTransport | None = None

        # The visitor counts as away when the connection is both quiet and watched.
        self._is_quiet = False
        self._is_watched = False  # True while probes are so frequent that silence means an outage
        self._watch_timer: asyncio.TimerHandle | None = None
        self._reported_away = False

        # The end
        self._ending = asyncio.Event()
        self._closing_message = ""
        self._dropped = False  # the connection was lost before the session had begun to end

    # ---- What asyncssh calls

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True  # an unknown command is refused later, when a reason can be given

    def session_started(self) -> None:
        self._set_seated(False)
        self._task = asyncio.create_task(self._serve())

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._typed += data
        self._forward_input()

    def eof_received(self) -> bool:
        self._input_has_ended = True
        self._forward_input()
        return True

    def _forward_input(self) -> None:
        """Give what was typed to the visitor's process, or keep it for a question."""
        if self._to_process is None:
            self._channel.pause_reading()  # until a question, or their process, is there
            self._input_arrived.set()
        elif not self._to_process.is_closing():
            self._to_process.write(self._typed)
            self._typed = b""
            if self._input_has_ended and not self._has_terminal:
                self._to_process.close()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._from_process and self._has_terminal and not self._from_process.is_closing():
            self._resize(self._from_process.get_extra_info("pipe").fileno())

    def pause_writing(self) -> None:
        if self._from_process:
            self._from_process.pause_reading()

    def resume_writing(self) -> None:
        if self._from_process:
            self._from_process.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._dropped = not self._ending.is_set()
        self._ending.set()
        self._input_arrived.set()

    # ---- What the server calls

    @property
    def has_started(self) -> bool:
        """Whether the client has asked for a shell or a command."""
        return self._task is not None

    def set_away(self, away: bool) -> None:
        """Note that the connection has gone quiet, or is back. The seat is kept meanwhile."""
        self._is_quiet = away
        self._report_away()

    def _report_away(self) -> None:
        """Signal the process, if the visitor has just gone away or come back."""
        away = self._is_quiet and self._is_watched
        if away != self._reported_away and self._process:
            self._reported_away = away
            self._process.send_signal(AWAY if away else BACK)

    def _set_seated(self, seated: bool) -> None:
        """Probe the connection often while the visitor is at a table, and seldom otherwise."""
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

    async def end(self, message: str) -> None:
        """End the session with a message for the visitor, and wait until it has ended."""
        self._closing_message = message
        self._ending.set()
        if self._task:
            await asyncio.wait([self._task])

    # ---- Questions, before the visitor has a process

    def tell(self, text: str) -> None:
        """Show the visitor some text."""
        if self._has_terminal:
            text = text.replace("\n", "\r\n")
        with suppress(OSError):
            self._channel.write(text.encode())

    async def ask(self, question: str, secret: bool = False) -> str:
        """Ask a question, and return the line that is typed. A secret is echoed as stars.

        Raises EOFError if the visitor hangs up, or presses Ctrl+C.
        """
        if not self._has_terminal:
            self.tell(f"{question} ")
        self._editor.begin(f"{question} ", secret)
        while True:
            byte = await self._next_byte()
            answer = self._editor.feed(byte)
            if answer is not None:
                break
        if byte == b"\r":  # the rest of a CR LF must not answer the next question
            self._typed = self._typed.removeprefix(b"\n")
        if not self._has_terminal:
            self.tell("\n")
        return answer

    @cached_property
    def _editor(self) -> LineEditor:
        width = self._channel.get_terminal_size()[0]
        terminal_type = self._channel.get_terminal_type() or "dumb"
        return LineEditor(self._echo, terminal_type, min(width, _MAX_COLUMNS))

    def _echo(self, text: str) -> None:
        if self._has_terminal:
            with suppress(OSError):
                self._channel.write(text.encode())

    async def _next_byte(self) -> bytes:
        while not self._typed:
            if self._input_has_ended or self._ending.is_set():
                raise EOFError
            self._input_arrived.clear()
            self._channel.resume_reading()
            await self._input_arrived.wait()
        if self._answer_bytes > _MAX_ANSWER_BYTES:
            raise RefusedError("That answer is too long.")
        self._answer_bytes += 1
        byte = self._typed[:1]
        self._typed = self._typed[1:]
        return byte

    # ---- The visitor's process

    @property
    def _has_terminal(self) -> bool:
        return self._channel.get_terminal_type() is not None

    @property
    def _wants_plain(self) -> bool:
        """Whether a person asked for plain mode. A visitor with no terminal counts as a script."""
        return self._has_terminal and self._channel.get_command() == "plain"

    def _resize(self, terminal: int) -> None:
        width, height, _, _ = self._channel.get_terminal_size()
        rows = min(height or 24, _MAX_ROWS)
        columns = min(width or 80, _MAX_COLUMNS)
        size = struct.pack("4H", rows, columns, 0, 0)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, size)

    def _copy_editing_keys(self, terminal: int) -> None:
        modes = termios.tcgetattr(terminal)
        for ssh_mode, termios_index in _EDITING_KEYS.items():
            key = self._channel.get_terminal_mode(ssh_mode)
            if key and key < 128:
                modes[_CONTROL_CHARACTERS][termios_index] = bytes([key])
        if self._channel.get_terminal_mode(asyncssh.PTY_IUTF8) != 0:  # erase whole characters
            modes[_INPUT_FLAGS] |= _IUTF8
        termios.tcsetattr(terminal, termios.TCSANOW, modes)

    def _make_visit(self, ticket: Ticket) -> Visit:
        sent = self._channel.get_environment_bytes()
        environment = visitor_environment(self._channel.get_terminal_type(), sent)
        environment["ANTHILL_HOME"] = ticket.folder
        return Visit(self._server.program, ticket, environment, self._wants_plain)

    async def _serve(self) -> None:
        """Admit the visitor, run their process, and close the channel."""
        # If tasks start eagerly, the channel is still opening and must not be closed yet.
        await asyncio.sleep(0)
        exit_code = 1
        try:
            command = self._channel.get_command()
            if command is None or self._wants_plain:
                self.ticket = await self._server.admit(self)
                exit_code = await self._run_process(self.ticket)
            else:
                await self._server.run_command(self, command)
                exit_code = 0
        except EOFError:
            self.tell("\n")
        except (RefusedError, AnthillError) as error:
            self._closing_message = str(error)
        except OSError as error:
            self._closing_message = error.strerror or str(error)
        finally:
            self._server.session_ended(self, self._dropped)
        with suppress(OSError):
            if self._closing_message:
                self._channel.write_stderr(f"{self._closing_message}\r\n".encode())
            self._channel.exit(exit_code)

    async def _run_process(self, ticket: Ticket) -> int:
        """Start the visitor's process, relay its input and output, and return its exit code."""
        streams = self._open_terminal() if self._has_terminal else _open_pipes()
        loop = asyncio.get_running_loop()
        output_relay = _Relay(self._channel)
        input_relay = _Relay(self._channel)
        output_file = os.fdopen(streams.server_reads, "rb", 0)
        input_file = os.fdopen(streams.server_writes, "wb", 0)
        self._from_process, _ = await loop.connect_read_pipe(lambda: output_relay, output_file)
        self._to_process, _ = await loop.connect_write_pipe(lambda: input_relay, input_file)
        try:
            self._process = await start_visitor(
                self._make_visit(ticket),
                keyboard=streams.visitor_reads,
                screen=streams.visitor_writes,
                on_seated=self._set_seated,
            )
            self._forward_input()
            self._channel.resume_reading()
            self._process.ended.add_done_callback(lambda _: self._ending.set())
            await self._ending.wait()
            return await self._stop_process(self._process, output_relay)
        finally:
            self._from_process.close()
            if not self._to_process.is_closing():
                self._to_process.abort()

    def _open_terminal(self) -> _Streams:
        """Open a pseudo-terminal that has the size and the editing keys of the visitor's own."""
        server_end, visitor_end = os.openpty()
        streams = _Streams(
            server_reads=server_end,
            server_writes=os.dup(server_end),
            visitor_reads=os.dup(visitor_end),
            visitor_writes=visitor_end,
        )
        self._resize(server_end)
        self._copy_editing_keys(visitor_end)
        return streams

    async def _stop_process(self, process: VisitorProcess, output_relay: "_Relay") -> int:
        """Hang up on the process, kill it if it lingers, and return its exit code."""
        process.send_signal(signal.SIGHUP)
        await asyncio.wait([process.ended], timeout=_HANG_UP_SECONDS)
        process.send_signal(signal.SIGKILL)
        await asyncio.wait([process.ended])
        await asyncio.wait([output_relay.closed], timeout=_LAST_OUTPUT_SECONDS)
        was_killed = process.exit_code is None
        was_plain = self._wants_plain or self._channel.get_terminal_type() in (None, "dumb")
        if was_killed and not was_plain:
            with suppress(OSError):
                self._channel.write(_RESTORE_TERMINAL)
        return process.exit_code or 0


class _Relay(asyncio.Protocol):
    """Joins a pipe to or from a visitor's process to their SSH channel.

    Each side is read only as fast as the other takes it, so a slow visitor costs no memory.
    """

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
