"""The `anthill` command. Each command imports what it needs, and Textual only if it draws."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import suppress

from net.errors import AnthillError
from tui.cli import arguments
from tui.console.output import complain, silence


class Arguments(argparse.Namespace):
    def __getattr__(self, name: str) -> None:
        """A flag that this command lacks reads as not given."""
        if name.startswith("_"):
            raise AttributeError(name)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    parser = arguments.parser()
    args = Arguments(**{"usage_error": parser.error, **vars(parser.parse_args(argv))})
    try:
        from tui.cli import dispatch

        dispatch.run(args)
    except AnthillError as error:
        with suppress(OSError):
            complain(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        pass
    except BrokenPipeError:  # `anthill rules | head`
        silence(1)
    except Exception as error:
        from tui.cli.crash import log_crash

        with suppress(OSError):
            complain(log_crash(error))
        return 1
    return 0
