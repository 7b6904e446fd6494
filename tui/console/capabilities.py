"""What the terminal can do, judged from the environment."""

import os
import sys

TRUE_COLOUR = 1 << 24
# Parts of TERM that mean 256 colours or more.
_COLOURFUL_TERMINALS = ("256", "kitty", "alacritty", "ghostty", "foot", "direct")


def is_terminal(descriptor: int) -> bool:
    """Return whether this file descriptor is a terminal."""
    # On Windows, `isatty` is also true of NUL and of every other device.
    if sys.platform == "win32" and os.isatty(descriptor):
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        mode = ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return os.isatty(descriptor)


def has_terminal() -> bool:
    """Return whether all three standard streams are a terminal. Textual draws on standard error."""
    return all(is_terminal(descriptor) for descriptor in (0, 1, 2))


def is_dumb_terminal() -> bool:
    """Return whether the terminal cannot move its cursor."""
    return os.environ.get("TERM", "").lower() in ("dumb", "unknown")


def _is_text_console() -> bool:
    """Return whether this is Linux's text console or a DEC VT, not a terminal in a window."""
    term = os.environ.get("TERM", "")
    return term == "linux" or term.startswith("vt")


def has_title() -> bool:
    """Return whether the terminal has a title that can be set."""
    return not _is_text_console()


def supports_utf8() -> bool:
    """Return whether the terminal can show more than ASCII."""
    if sys.platform == "win32":
        return True
    if _is_text_console():
        return False  # its font lacks the glyphs
    return "utf8" in _user_locale().lower().replace("-", "")


def _user_locale() -> str:
    character_type = os.environ.get("LC_CTYPE")
    # In the C locale Python turns on UTF-8 mode and sets LC_CTYPE itself, which proves nothing.
    if sys.flags.utf8_mode and character_type == "C.UTF-8":
        character_type = None
    return os.environ.get("LC_ALL") or character_type or os.environ.get("LANG", "")


def colour_count() -> int:
    """Return how many colours to use: 0, 16, 256 or TRUE_COLOUR."""
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR") or term.startswith("vt"):
        return 0
    if os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        return TRUE_COLOUR
    if os.environ.get("COLORTERM") or sys.platform == "win32":
        return 256
    if any(name in term for name in _COLOURFUL_TERMINALS):
        return 256
    return 16


def has_light_background() -> bool:
    """Return whether the terminal says that its background is light. Most say nothing."""
    background = os.environ.get("COLORFGBG", "").split(";")[-1]  # it is `foreground;background`
    return background in ("7", "15")  # the ANSI colours white and bright white
