"""What the terminal can do, judged from the environment."""

import os
import sys

TRUE_COLOUR = 1 << 24


def is_terminal(descriptor: int) -> bool:
    if sys.platform == "win32" and os.isatty(descriptor):  # as it is of NUL, and of any device
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return os.isatty(descriptor)


def has_terminal() -> bool:
    """Textual draws on standard error, so all three must be the terminal."""
    return all(map(is_terminal, (0, 1, 2)))


def is_dumb_terminal() -> bool:
    return os.environ.get("TERM", "").lower() in ("dumb", "unknown")


def _console() -> bool:
    term = os.environ.get("TERM", "")
    return term == "linux" or term.startswith("vt")


def has_title() -> bool:
    return not _console()


def supports_utf8() -> bool:
    if sys.platform == "win32":
        return True
    if _console():
        return False  # its font lacks the glyphs
    # In the C locale Python turns on UTF-8 mode and sets LC_CTYPE itself, which proves nothing.
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8"
    names = ("LC_ALL", "LANG") if coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    locale = next((os.environ[name] for name in names if os.environ.get(name)), "")
    return "utf8" in locale.lower().replace("-", "")


def colours() -> int:
    """0, 16, 256 or TRUE_COLOUR."""
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR") or term.startswith("vt"):
        return 0
    if os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        return TRUE_COLOUR
    rich = "256" in term or os.environ.get("COLORTERM") or sys.platform == "win32"
    modern = any(name in term for name in ("kitty", "alacritty", "ghostty", "foot", "direct"))
    return 256 if rich or modern else 16


def is_light() -> bool:
    """Some terminals state their colours, as `foreground;background`. Most do not."""
    return os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
