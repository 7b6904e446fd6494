"""Line editing for the questions that an SSH visitor answers before they are admitted.

asyncssh puts its editor only on a channel that carries text, and ours must carry bytes once the
visitor has a process. So `LineEditor` creates the editor itself, and acts as both the channel and
the session that the editor expects.
"""

import codecs
import re
from collections.abc import Callable
from typing import Any, cast

from asyncssh.editor import SSHLineEditor

MAX_ANSWER_LENGTH = 200  # characters; the editor may redraw them all for each key

_UNLIMITED_WIDTH = 1000  # columns; no prompt and answer fill this
_CTRL_W = "\x17"
_UNFINISHED_KEY = re.compile(r"\x1b(\[[0-?]*|O)?")
# The arrows that move along the line, Home, End, Delete, and Enter on the keypad.
_EDITING_KEY = re.compile(r"\x1b(\[[CDFH]|\[[134]~|O[CDM])")
_CURSOR_MOVE_OR_CHARACTER = re.compile(r"(\x1b\[\d+[A-D])|[^\x00-\x20]")


def _erase_word(line: str, cursor: int) -> tuple[str, int]:
    """Erase the word before the cursor, and return the new line and cursor."""
    kept = re.sub(r"\S*$", "", line[:cursor].rstrip())
    return kept + line[cursor:], len(kept)


def _as_stars(echo: str) -> str:
    """Replace each visible character with a star, and keep the cursor's movements."""
    return _CURSOR_MOVE_OR_CHARACTER.sub(lambda found: found[1] or "*", echo)


class _KeyByKeyEditor(SSHLineEditor):
    """asyncssh's editor, for input that comes one key at a time."""

    def _build_printable(self) -> None:
        # asyncssh's version tests 65,536 characters, which would block the event loop for each new
        # editor. The pattern that it builds only speeds up input of several characters at once.
        self._printable = re.compile(".")


class LineEditor:
    """Turns the bytes that a visitor types into answers, and echoes them through `show`."""

    def __init__(self, show: Callable[[str], None], terminal_type: str, width: int) -> None:
        self._show = show
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._key = ""  # an escape sequence that has not all arrived
        self._secret = False
        self._answer: str | None = None
        if terminal_type in ("dumb", "unknown"):
            # The editor would scroll sideways, and fails when the prompt leaves it no room.
            width = _UNLIMITED_WIDTH
        else:
            terminal_type = "ansi"  # the editor knows few terminals by name
        self._editor = _KeyByKeyEditor(
            chan=cast(Any, self),
            session=cast(Any, self),
            line_echo=True,
            history_size=0,
            max_line_length=MAX_ANSWER_LENGTH,
            term_type=terminal_type,
            width=width,
        )
        self._editor.register_key(_CTRL_W, _erase_word)

    def begin(self, prompt: str, secret: bool) -> None:
        """Show a prompt, at the start of a line. A secret answer is echoed as stars."""
        self._answer = None
        self._secret = False
        self._editor.process_output(prompt)
        self._secret = secret

    def feed(self, byte: bytes) -> str | None:
        """Take one byte, and return the answer if that ends it. Ctrl+C raises EOFError."""
        for character in self._decoder.decode(byte):
            if self._key == "\x1b" and character not in "[O":  # Escape was pressed by itself
                self._key = ""
            key = self._key + character
            if _UNFINISHED_KEY.fullmatch(key):
                self._key = key
                continue
            self._key = ""
            # The editor would insert the tail of a sequence that it does not know.
            if len(key) == 1 or _EDITING_KEY.fullmatch(key):
                self._editor.process_input(key, None)
        return self._answer

    # ---- What asyncssh's editor calls

    def write(self, echo: str) -> None:
        self._show(_as_stars(echo) if self._secret else echo)

    def data_received(self, line: str, datatype: None) -> None:
        self._answer = line.removesuffix("\n")

    def break_received(self, milliseconds: int) -> None:
        raise EOFError

    def soft_eof_received(self) -> None:
        raise EOFError
