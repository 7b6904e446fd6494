"""The log file, and the reporting of unexpected errors.

`net` is imported late: the fault to report may be a library that it cannot load.
"""

import logging
import os
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

log = logging.getLogger("tui")

MAX_LOG_BYTES = 1 << 20


class _LogFile(RotatingFileHandler):
    """A log file that is created by its first message, and that ignores its own failures."""

    def emit(self, record: logging.LogRecord) -> None:
        from net.storage.files import make_private_folder

        try:
            make_private_folder(Path(self.baseFilename).parent)
        except OSError:
            return
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        pass


def shorten_os_errors(record: logging.LogRecord) -> bool:
    """Put a log record's OSError on one line. As a log filter, it lets every record through.

    Networks come and go, and libraries log each time with a traceback.
    """
    if record.exc_info and isinstance(record.exc_info[1], OSError):
        record.msg = f"{record.getMessage()}: {record.exc_info[1]}"
        record.args = ()
        record.exc_info = None
        record.exc_text = None
    return True


def log_path() -> Path:
    """Return where the log file is."""
    from net.session import Home

    return Home().logs / "anthill.log"


def start_logging() -> None:
    """Send all logging to the log file, or libraries' warnings would be printed over the board."""
    handler = _LogFile(
        log_path(), maxBytes=MAX_LOG_BYTES, backupCount=1, delay=True, encoding="utf-8"
    )
    handler.addFilter(shorten_os_errors)
    logging.basicConfig(handlers=[handler], format=f"%(asctime)s {os.getpid()} %(message)s")


def log_crash(error: BaseException) -> None:
    """Write a traceback to the log. It has no local variables, which could reveal a hand."""
    with suppress(ImportError):
        start_logging()
        log.error("%s", "".join(traceback.format_exception(error)))


def describe_crash(error: BaseException) -> str:
    """Return what to tell the user about an unexpected error."""
    if isinstance(error, ImportError):
        return f"A library cannot be loaded ({error}). Install Anthill again."
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        if error.filename:
            return f"{cause}: {error.filename}."
        return f"{cause}."
    return (
        f"Something went wrong inside Anthill ({type(error).__name__}). Your games are saved: "
        f"`anthill resume` carries on. The details are in {log_path()}"
    )
