"""The entry point of the `anthill` command, which turns failures into messages and exit codes."""

import io
import sys
from collections.abc import Sequence
from contextlib import suppress

from net.errors import AnthillError
from tui.cli import arguments, crash
from tui.console.output import print_error, silence


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's, and return the exit code."""
    _configure_output_streams()
    args = arguments.parse(argv)
    try:
        # Imported inside the `try`, so that a library that fails to load gets a clear message.
        from tui.cli import dispatch

        dispatch.run(args)
    except AnthillError as error:
        from tui.cli.advice import describe_with_advice  # imported late for the same reason

        with suppress(OSError):
            print_error(describe_with_advice(error))
        return error.exit_code
    except KeyboardInterrupt:
        pass
    except BrokenPipeError:  # the reader has gone, as in `anthill rules | head`
        silence(1)
    except Exception as error:
        with suppress(OSError):
            crash.log_crash(error)
            print_error(crash.describe_crash(error))
        return 1
    return 0


def _configure_output_streams() -> None:
    """Make sure that printing never fails on a character that the encoding lacks."""
    # Windows would give a pipe an old code page, which cannot spell every file's name.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
