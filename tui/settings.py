"""The player's settings, and the TOML file that holds them.

People edit the file by hand. So it is read line by line, which gives every mistake a line number,
and a value that is not quite TOML is accepted where its meaning is plain.
"""

import codecs
import getpass
import math
import re
import tomllib
import unicodedata
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from net.errors import BadFileError
from net.limits import MAX_NAME_LENGTH
from net.storage.files import wrap_os_errors, write_private
from net.text import clean_name, is_name_too_long, make_printable
from tui.errors import CommandError

THEMES = ("terminal", "dark", "light")
MAX_FILE_BYTES = 64 * 1024
MAX_PACE_SECONDS = 60

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SETTING_LINE = re.compile(r"""\s*["']?(?P<key>[\w-]+)["']?\s*=\s*(?P<rest>.*)""")
_VALUE = re.compile(
    r"""
      "(?:\\.|[^"\\])*"         # in double quotes, with escapes
    | '[^']*'                   # in single quotes
    | [^#]*?(?=\s*(?:\#|$))     # bare, up to a comment or the end of the line
    """,
    re.VERBOSE,
)
# Files in settings format 2 may have a line with this key and the value 2. It is never written.
_FORMAT_2_KEY = "update-anthill-to-read-format"


@dataclass(frozen=True)
class Settings:
    """What the player has chosen, with the default for each choice."""

    name: str = ""  # empty for the login name
    theme: str = "terminal"
    bell: bool = True  # ring the terminal's bell when the player has a decision to make
    pace: float = 0.6  # seconds before each step of a bot
    # Pass automatically when the player has no card to play, though rivals can infer that from it.
    quick_pass: bool = False


def login_name() -> str:
    """Return the name of the user's account as a player's name, or "ant" if there is none."""
    try:
        return clean_name(getpass.getuser()) or "ant"
    except (KeyError, OSError):
        return "ant"


def load(path: Path) -> Settings:
    """Read a settings file. A missing one gives the defaults, and a mistake raises CommandError."""
    values: dict[str, Any] = {}
    for number, line in enumerate(_read_lines(path), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            _parse_line(line, values)
        except ValueError as error:
            raise CommandError(f"{path}, line {number}: {make_printable(str(error))}.") from None
    return Settings(**values)


def change(path: Path, settings: Settings, key: str, value: Any) -> Settings:
    """Save one setting, and return the settings with that change. A bad value raises ValueError.

    Only that setting's line is rewritten, and the player's comments are kept.
    """
    assert key in {field.name for field in fields(Settings)}
    value = _validate(key, value)
    new_line = f"{key} = {_to_toml(value)}"
    lines = _read_lines(path)
    for index, line in enumerate(lines):
        setting = _SETTING_LINE.fullmatch(line)
        if setting and setting["key"].lower() == key:
            lines[index] = new_line + _trailing_comment(setting["rest"])
            break
    else:
        lines.append(new_line)
    text = "\n".join(lines) + "\n"
    with wrap_os_errors("write", path):
        write_private(path.resolve(), text.encode())
    return replace(settings, **{key: value})


# ---- The file's text


def _read_lines(path: Path) -> list[str]:
    with wrap_os_errors("read", path):
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return []
        if len(data) > MAX_FILE_BYTES:
            raise BadFileError("it is too large to be a settings file")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise CommandError(f"{path} is not saved as UTF-8. Save it again as UTF-8.") from None
    text = text.rstrip("\r\n\x1a")  # some Windows tools end a file with Ctrl+Z
    return re.split(r"\r\n|\r|\n", text)


def _parse_line(line: str, values: dict[str, Any]) -> None:
    """Add a line's setting to `values`, or raise a ValueError that says what is wrong with it."""
    setting = _SETTING_LINE.fullmatch(line)
    if not setting:
        raise ValueError('each line must look like: theme = "dark"')
    key = setting["key"].lower()
    if key in values:
        raise ValueError(f"{key} is set twice")
    value = _parse_value(setting["rest"].strip())
    if key != _FORMAT_2_KEY:
        values[key] = _validate(key, value)
    elif value != 2:
        raise ValueError("it is from a newer version: update Anthill")


def _parse_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return _parse_loose_value(text)


def _parse_loose_value(text: str) -> str:
    """Read a value that is not TOML but is plain enough, such as `True`, `dark` or `.5`."""
    bare = text.partition("#")[0].strip()
    if bare.startswith(("“", "‘")) and bare.endswith(("”", "’")):
        return bare[1:-1]
    if not bare or bare.startswith(('"', "'", "[", "{")) or bare.endswith(('"', "'")):
        raise ValueError("its value is missing, or a quote or bracket is not closed")
    return bare


def _trailing_comment(text: str) -> str:
    """Return the comment after a value, with the space before it. A quoted `#` is just text."""
    value = _VALUE.match(text)
    if not value:
        return ""
    after_value = text[value.end() :]
    return after_value if "#" in after_value else ""


def _to_toml(value: object) -> str:
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{escaped}"'
    return str(value).lower()


# ---- The values that each setting may have


def _validate(key: str, value: Any) -> Any:
    """Return a value as `Settings` holds it, or raise a ValueError that says what it should be."""
    word = unicodedata.normalize("NFKC", str(value)).strip().lower()
    match key:
        case "name":
            if not isinstance(value, str) or is_name_too_long(value):
                raise ValueError(
                    f"name must be in quotes, with {MAX_NAME_LENGTH} characters at most"
                )
            return clean_name(value)
        case "theme":
            if word not in THEMES:
                raise ValueError('theme must be "terminal", "dark" or "light"')
            return word
        case "bell" | "quick_pass":
            if word not in _BOOLEANS:
                raise ValueError(f"{key} must be true or false")
            return _BOOLEANS[word]
        case "pace":
            return _parse_pace(word)
        case _:
            raise ValueError(
                f"there is no setting {key!r}: there are name, theme, bell, pace and quick_pass"
            )


def _parse_pace(word: str) -> float:
    try:
        pace = float(word.replace(",", "."))
    except ValueError:
        pace = math.nan
    if not 0 <= pace <= MAX_PACE_SECONDS:
        raise ValueError(f"pace must be a number of seconds from 0 to {MAX_PACE_SECONDS}")
    return pace
