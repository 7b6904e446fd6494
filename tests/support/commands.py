"""Running the real `anthill` command: in processes that end with the test, or in this process."""

import io
import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import tui.cli

ROOT = Path(__file__).parents[2]


class Process:
    """A running command, and the lines that it has printed."""

    def __init__(self, argv, env, stdin=subprocess.DEVNULL):
        self.process = subprocess.Popen(
            argv, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self.out = []
        self.err = []
        self._changed = threading.Condition()
        self._open_streams = 2
        for stream, lines in ((self.process.stdout, self.out), (self.process.stderr, self.err)):
            threading.Thread(target=self._read, args=(stream, lines), daemon=True).start()

    def _read(self, stream, lines):
        with stream:
            for line in stream:
                with self._changed:
                    lines.append(line.decode(errors="replace"))
                    self._changed.notify_all()
        with self._changed:
            self._open_streams -= 1
            self._changed.notify_all()

    @property
    def text(self):
        """All of standard output so far, and then all of standard error."""
        return "".join(self.out + self.err)

    def until(self, ready, seconds=90):
        """Wait for `ready()` to be true, and return its value. Fail if the output ends first."""
        with self._changed:
            self._changed.wait_for(lambda: ready() or not self._open_streams, seconds)
            found = ready()
        assert found, f"it never came:\n{self.text[-2000:]}"
        return found

    def see(self, text):
        """Wait for a line that contains this text, and return it."""
        return self.until(lambda: [line for line in self.out + self.err if text in line])[0]

    def lines(self, kind, **fields):
        """Return the JSON lines so far that have this type and these values."""
        wanted = {"type": kind, **fields}
        candidates = [line for line in list(self.out) if kind in line and line.endswith("\n")]
        objects = [json.loads(line) for line in candidates]
        return [found for found in objects if wanted.items() <= found.items()]

    def line(self, kind, **fields):
        """Wait for a JSON line that has this type and these values, and return it."""
        return self.until(lambda: self.lines(kind, **fields))[0]

    def type(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def exit_code(self, seconds=90):
        """Wait for the process to end, and return its exit code."""
        self.until(lambda: not self._open_streams, seconds)
        return self.process.wait(10)

    def close(self):
        self.process.kill()
        self.process.wait(10)


class Commands:
    """Runs commands for one test, and ends those that are still running when it is closed.

    The methods share these keywords:

    - `on` is the number of a host on the test LAN.
    - `home` names an account, which is a folder inside the test's own.
    - `prelude` is Python to run before the command.
    - Any other sets an environment variable, or with None, removes it.
    """

    def __init__(self, folder):
        self.folder = folder
        self.lan = None
        self._running = []

    def env(self, home="home", on=None, **changes):
        """Return the environment for a command."""
        env = {**os.environ, "ANTHILL_HOME": str(self.folder / home), "PYTHONPATH": str(ROOT)}
        if on:
            env["ANTHILL_BIND"] = None
        env.update(changes)
        return {name: value for name, value in env.items() if value is not None}

    def argv(self, args, on=None, prelude=None):
        """Return the whole command line that runs `anthill` with these arguments."""
        start = ["-m", "tui"]
        if prelude:
            start = ["-c", f"{prelude}\nimport sys, tui.cli; sys.exit(tui.cli.main())"]
        return self.inside(on, [sys.executable, *start, *map(str, args)])

    def inside(self, on, argv):
        """Return a command line that runs `argv` on that host of the test LAN, if there is one."""
        return self.lan.command(on, argv) if on else argv

    def keep(self, running):
        """Have a process or a terminal closed after the test, and return it."""
        self._running.append(running)
        return running

    def run(self, *args, on=None, prelude=None, typed="", cwd=None, **env):
        """Run a command to its end, with `typed` as its input. It must print no traceback."""
        argv = self.argv(args, on, prelude)
        env = self.env(on=on, **env)
        done = subprocess.run(
            argv, env=env, input=typed, capture_output=True, text=True, timeout=120, cwd=cwd
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def call(self, *args, home="home", cwd="."):
        """Like `run`, but in this process, and so quick. Not for a game, a screen or a prompt."""
        argv = [str(arg) for arg in args]
        out = io.StringIO()
        err = io.StringIO()
        with (
            patch.dict(os.environ, self.env(home)),
            patch("os.isatty", return_value=False),
            chdir(cwd),
            redirect_stdout(out),
            redirect_stderr(err),
            ThreadPoolExecutor() as thread,  # the test's own may be running an event loop
        ):
            code = thread.submit(_exit_code_of, argv).result(120)
        assert not re.search("Traceback|Something went wrong", err.getvalue()), err.getvalue()
        return subprocess.CompletedProcess(argv, code, out.getvalue(), err.getvalue())

    def start(self, *args, on=None, prelude=None, typing=False, **env):
        """Start a command, and return its `Process`. With `typing`, it can be given input."""
        stdin = subprocess.PIPE if typing else subprocess.DEVNULL
        return self.keep(Process(self.argv(args, on, prelude), self.env(on=on, **env), stdin))

    def robot(self, *args, **how):
        """Start a command that prints JSON, and whose decisions a bot takes."""
        return self.start(*args, "--json", "--autoplay", "normal", **how)

    def terminal(self, *args, on=None, prelude=None, size=(80, 24), **env):
        """Start a command in a pseudo-terminal, and return its `Terminal`."""
        return self.in_terminal(self.argv(args, on, prelude), self.env(on=on, **env), size)

    def in_terminal(self, argv, env, size=(80, 24)):
        """Start any program in a pseudo-terminal, and return its `Terminal`."""
        from tests.support.terminal import Terminal

        return self.keep(Terminal(argv, env, size))

    def close(self):
        while self._running:
            self._running.pop().close()


def _exit_code_of(argv):
    try:
        return tui.cli.main(argv)
    except SystemExit as stop:  # argparse ends this way
        return stop.code


def json_lines(done):
    """Return the objects that a finished command printed."""
    return [json.loads(line) for line in done.stdout.splitlines()]


def same_game(*processes):
    """Check that all finish, with the same hash for every phase. Return the `over` line."""
    for process in processes:
        assert process.exit_code() == 0, process.text[-2000:]
    first, *others = processes
    assert first.lines("phase")[0]["phase"] == "setup"
    for other in others:
        assert other.lines("phase") == first.lines("phase")
        assert other.lines("over") == first.lines("over")
    return first.line("over")
