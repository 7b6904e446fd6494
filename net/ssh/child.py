"""Start-up code for the process that serves one SSH visitor.

The process begins as a copy of the fork server (fork_server.py). `run` gives it the visitor's
environment and terminal, sends its log to the SSH server, and then starts the game.
"""

import importlib
import json
import logging
import os
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from net.ssh.program import VisitorProgram
from net.ssh.ticket import Ticket

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Visit:
    """What the SSH server passes to a visitor's process."""

    program: VisitorProgram
    ticket: Ticket
    environment: dict[str, str]
    wants_plain: bool


class _Lifeline(logging.Handler):
    """The visitor's end of the socket to the SSH server. As a log handler, it forwards the log."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._socket = socket.socket(fileno=os.dup(connection.fileno()))
        connection.close()

    def emit(self, record: logging.LogRecord) -> None:
        # A traceback is formatted without local variables, which could reveal a hand.
        with suppress(Exception):
            self.send(level=record.levelno, message=self.format(record))

    def send(self, **fields: object) -> None:
        """Send the server one line of JSON."""
        assert self.lock is not None
        with self.lock, suppress(OSError):
            self._socket.sendall(json.dumps(fields).encode() + b"\n")

    def hang_up_when_closed(self) -> None:
        """Wait for the server to die, and then send this process SIGHUP, as a hang-up would."""
        with suppress(OSError):
            self._socket.recv(1)
        os.kill(os.getpid(), signal.SIGHUP)


_lifeline: _Lifeline | None = None  # the socket to the SSH server; `run` sets it


def report_seated(seated: bool) -> None:
    """Tell the server that the visitor has sat down at a table, or has left it."""
    if _lifeline:
        _lifeline.send(seated=seated)


def run(visit: Visit, keyboard: Connection, screen: Connection, server: Connection) -> None:
    """Serve one visitor, by calling `main` in the program's main module."""
    global _lifeline
    _lifeline = _Lifeline(server)
    logging.basicConfig(handlers=[_lifeline], format="%(message)s", force=True)
    try:
        os.environ.update(visit.environment)
        _reset_signals()
        _take_terminal(keyboard, screen)
        threading.Thread(target=_lifeline.hang_up_when_closed, daemon=True).start()
        module = importlib.import_module(visit.program.main_module)
        exit_code = module.main(visit.ticket, visit.wants_plain)
    except KeyboardInterrupt:
        exit_code = 0
    except Exception:
        log.error("the process crashed\n%s", traceback.format_exc())
        with suppress(OSError):
            os.write(1, b"Something went wrong. Connect again: your seat is kept.\n")
        exit_code = 1
    _lifeline.send(exit_code=exit_code)


def _reset_signals() -> None:
    """Restore SIGHUP and SIGINT, which a server under nohup or in the background ignores."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_IGN)  # Ctrl+\ would dump core on the host's disk


def _take_terminal(keyboard: Connection, screen: Connection) -> None:
    """Make the visitor's pseudo-terminal, or their pipes, our standard streams."""
    with keyboard, screen:
        if os.isatty(keyboard.fileno()):
            os.login_tty(os.dup(keyboard.fileno()))
        else:
            os.setsid()
            os.dup2(keyboard.fileno(), 0)
            os.dup2(screen.fileno(), 1)
            os.dup2(screen.fileno(), 2)
    # The inherited stream objects have the fork server's encoding, and its `stdin` is closed, so
    # new ones are made. `sys.__stdin__` and the like are replaced too, because Textual uses them.
    for descriptor, name, mode in ((0, "stdin", "r"), (1, "stdout", "w"), (2, "stderr", "w")):
        stream = os.fdopen(descriptor, mode, 1, encoding="utf-8", errors="replace", closefd=False)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
