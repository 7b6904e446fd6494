"""The few things that are remembered, in a TOML file that people edit by hand."""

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
from net.text import clean_name, printable, too_long
from tui.errors import CommandError

THEMES = ("terminal", "dark", "light")
_YES_NO = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SETTING = re.compile(r"""\s*["']?([\w-]+)["']?\s*=\s*(.*)""")
_MOST_BYTES = 64 * 1024
# Release 1 knows no format line, but it quotes a name that it does not know. So the name says it.
_FORMAT_KEY, _FORMAT = "update-anthill-to-read-format", 2


@dataclass(frozen=True)
class Settings:
    name: str = ""
    theme: str = "terminal"
    bell: bool = True
    pace: float = 0.6
    quick_pass: bool = False  # since format 2


def login_name() -> str:
    try:
        return clean_name(getpass.getuser()) or "ant"
    except (KeyError, OSError):
        return "ant"


def checked(key: str, value: Any) -> Any:
    """A setting's value, or a ValueError that says what it should be."""
    word = unicodedata.normalize("NFKC", str(value)).strip().lower()
    if key == "name":
        if not isinstance(value, str) or too_long(value):
            raise ValueError(f"name is text in quotes, of {MAX_NAME_LENGTH} characters at most")
        return clean_name(value)
    if key == "theme":
        if word not in THEMES:
            raise ValueError('theme is "terminal", "dark" or "light"')
        return word
    if key in ("bell", "quick_pass"):
        if word not in _YES_NO:
            raise ValueError(f"{key} is true or false")
        return _YES_NO[word]
    if key == "pace":
        try:
            pace = float(word.replace(",", "."))
        except ValueError:
            pace = math.nan
        if not 0 <= pace <= 60:
            raise ValueError("pace is a number of seconds from 0 to 60")
        return pace
    raise ValueError(
        f"there is no setting {key!r}: there are name, theme, bell, pace and quick_pass"
    )


def _lines(path: Path) -> list[str]:
    with wrap_os_errors("read", path):
        try:
            with path.open("rb") as file:
                data = file.read(_MOST_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return []
        if len(data) > _MOST_BYTES:
            raise BadFileError("it is too large to be a settings file")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise CommandError(f"{path} is not saved as UTF-8. Save it again as that.") from None
    return re.split(r"\r\n|\r|\n", text.rstrip("\r\n\x1a"))


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        # `True`, `dark` and `.5` are not TOML, but they are plain enough.
        bare = text.partition("#")[0].strip()
        if len(bare) > 1 and bare[0] in "“‘" and bare[-1] in "”’":
            return bare[1:-1]
        if not bare or bare[0] in "\"'[{" or bare[-1] in "\"'":
            raise ValueError("its value is missing, or a quote or bracket is not closed") from None
        return bare


def _comment(rest: str) -> str:
    """What follows the value on a line. A `#` inside the value's quotes starts no comment."""
    value = re.match(r""""(?:\\.|[^"\\])*"|'[^']*'|[^#]*?(?=\s*(?:#|$))""", rest)
    after = rest[value.end() :] if value else ""
    return after if "#" in after else ""


def load(path: Path) -> Settings:
    """Line by line, so that every mistake has a line number."""
    found: dict[str, Any] = {}
    for number, line in enumerate(_lines(path), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            if not (match := _SETTING.fullmatch(line)):
                raise ValueError('a line looks like: theme = "dark"')
            if (key := match[1].lower()) in found:
                raise ValueError(f"{key} is set twice")
            value = _value(match[2].strip())
            if key != _FORMAT_KEY:
                found[key] = checked(key, value)
            elif value != _FORMAT:
                raise ValueError("it is from a newer release: update Anthill")
        except ValueError as error:
            raise CommandError(f"{path}, line {number}: {printable(str(error))}.") from None
    return Settings(**found)


def change(path: Path, settings: Settings, key: str, value: Any) -> Settings:
    """Rewrite one line, and leave the player's comments as they are."""
    assert key in {field.name for field in fields(Settings)}
    value = checked(key, value)
    text = str(value).lower()
    if isinstance(value, str):
        text = '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    lines = _lines(path)
    for number, line in enumerate(lines):
        if (match := _SETTING.fullmatch(line)) and match[1].lower() == key:
            lines[number] = f"{key} = {text}{_comment(match[2])}"
            break
    else:
        if key == "quick_pass" and not any(_FORMAT_KEY in line for line in lines):
            lines.append(f"{_FORMAT_KEY} = {_FORMAT}")
        lines.append(f"{key} = {text}")
    with wrap_os_errors("write", path):
        write_private(path.resolve(), "\n".join([*lines, ""]).encode())
    return replace(settings, **{key: value})
