"""The real `anthill` command, in processes that are ended when the test is, or in this one."""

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
        self.out, self.err = [], []
        self._changed, self._reading = threading.Condition(), 2
        for stream, lines in ((self.process.stdout, self.out), (self.process.stderr, self.err)):
            threading.Thread(target=self._read, args=(stream, lines), daemon=True).start()

    def _read(self, stream, lines):
        with stream:
            for line in stream:
                with self._changed:
                    lines.append(line.decode(errors="replace"))
                    self._changed.notify_all()
        with self._changed:
            self._reading -= 1
            self._changed.notify_all()

    @property
    def text(self):
        return "".join(self.out + self.err)

    def until(self, ready, seconds=90):
        with self._changed:
            self._changed.wait_for(lambda: ready() or not self._reading, seconds)
            found = ready()
        assert found, f"it never came:\n{self.text[-2000:]}"
        return found

    def see(self, text):
        return self.until(lambda: next((ln for ln in self.out + self.err if text in ln), None))

    def lines(self, kind, **fields):
        wanted = {"type": kind, **fields}.items()
        lines = (json.loads(line) for line in list(self.out) if kind in line and line[-1] == "\n")
        return [line for line in lines if wanted <= line.items()]

    def line(self, kind, **fields):
        return self.until(lambda: self.lines(kind, **fields))[0]

    def type(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def exit_code(self, seconds=90):
        self.until(lambda: not self._reading, seconds)
        return self.process.wait(10)

    def close(self):
        self.process.kill()
        self.process.wait(10)


class Commands:
    """`on` is a host of the test LAN; `home` names an account; `prelude` is Python to run first."""

    def __init__(self, folder):
        self.folder, self.lan, self._running = folder, None, []

    def env(self, home="home", on=None, **changes):
        env = {**os.environ, "ANTHILL_HOME": str(self.folder / home), "PYTHONPATH": str(ROOT)}
        env |= {"ANTHILL_BIND": None} if on else {}
        return {name: value for name, value in (env | changes).items() if value is not None}

    def argv(self, args, on=None, prelude=None):
        main = f"{prelude}\nimport sys, tui.cli; sys.exit(tui.cli.main())"
        start = ["-c", main] if prelude else ["-m", "tui"]
        return self.inside(on, [sys.executable, *start, *map(str, args)])

    def inside(self, on, argv):
        return self.lan.command(on, argv) if on else argv

    def keep(self, running):
        self._running.append(running)
        return running

    def run(self, *args, on=None, prelude=None, typed="", cwd=None, **env):
        argv, env = self.argv(args, on, prelude), self.env(on=on, **env)
        done = subprocess.run(
            argv, env=env, input=typed, capture_output=True, text=True, timeout=120, cwd=cwd
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def call(self, *args, home="home", cwd="."):
        """As `run`, without the cost of starting Python. Not for a game, a screen or a prompt."""
        argv, out, err = [*map(str, args)], io.StringIO(), io.StringIO()
        with (
            patch.dict(os.environ, self.env(home)),
            patch("os.isatty", return_value=False),
            chdir(cwd),
            redirect_stdout(out),
            redirect_stderr(err),
            ThreadPoolExecutor() as thread,  # the test's own may be running an event loop
        ):
            code = thread.submit(tui.cli.main, argv).result(120)
        assert not re.search("Traceback|Something went wrong", err.getvalue()), err.getvalue()
        return subprocess.CompletedProcess(argv, code, out.getvalue(), err.getvalue())

    def start(self, *args, on=None, prelude=None, typing=False, **env):
        stdin = subprocess.PIPE if typing else subprocess.DEVNULL
        return self.keep(Process(self.argv(args, on, prelude), self.env(on=on, **env), stdin))

    def robot(self, *args, **how):
        return self.start(*args, "--json", "--autoplay", "normal", **how)

    def terminal(self, *args, on=None, prelude=None, size=(80, 24), **env):
        return self.in_terminal(self.argv(args, on, prelude), self.env(on=on, **env), size)

    def in_terminal(self, argv, env, size=(80, 24)):
        from tests.support.terminal import Terminal

        return self.keep(Terminal(argv, env, size))

    def close(self):
        while self._running:
            self._running.pop().close()


def same_game(*processes):
    """All finish, having printed the same hash for every phase. Returns the `over` line."""
    for process in processes:
        assert process.exit_code() == 0, process.text[-2000:]
    first, *others = processes
    assert first.lines("phase")[0]["phase"] == "setup"
    for other in others:
        assert other.lines("phase") == first.lines("phase")
        assert other.lines("over") == first.lines("over")
    return first.line("over")
