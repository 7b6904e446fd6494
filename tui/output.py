"""Lines on standard output and standard error."""

import json
import sys

from net.text import printable
from tui import terminal
from tui.words import to_ascii


def fit(text: str, ascii_only: bool = False) -> str:
    """Safe for this terminal, whoever wrote it."""
    text = "\n".join(map(printable, text.split("\n")))
    return to_ascii(text) if ascii_only or not terminal.speaks_utf8() else text


def say(text: str, ascii_only: bool = False) -> None:
    print(fit(text, ascii_only), flush=True)


def complain(text: str) -> None:
    print(fit(f"anthill: {text}"), file=sys.stderr, flush=True)


def emit(kind: str, **fields: object) -> None:
    say(json.dumps({"type": kind, **fields}))
