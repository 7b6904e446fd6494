"""The `anthill` command. Whatever goes wrong becomes a sentence and an exit code."""

import io
import sys
from collections.abc import Sequence
from contextlib import suppress

from net.errors import AnthillError
from tui.cli import arguments
from tui.cli.crash import log_crash
from tui.console.output import print_error, silence


def main(argv: Sequence[str] | None = None) -> int:
    # Windows would give a pipe an old code page, which cannot spell every file's name.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    args = arguments.parse(argv)
    try:
        from tui.cli import dispatch  # here, so that a library that cannot be loaded is reported

        dispatch.run(args)
    except AnthillError as error:
        with suppress(OSError):
            print_error(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        pass
    except BrokenPipeError:  # `anthill rules | head`
        silence(1)
    except Exception as error:
        with suppress(OSError):
            print_error(log_crash(error))
        return 1
    return 0
