"""The log file, and what to say when something that should not happen does.

`net` is imported late: the fault to report may be a library that it cannot load.
"""

import logging
import os
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

log = logging.getLogger("tui")


class _LogFile(RotatingFileHandler):
    """Made only when there is something to say, and never a cause of trouble itself."""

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
    """A log filter that puts an OSError on one line.

    Networks come and go, and libraries log each time with a traceback.
    """
    if record.exc_info and isinstance(record.exc_info[1], OSError):
        record.msg = f"{record.getMessage()}: {record.exc_info[1]}"
        record.args = ()
        record.exc_info = None
        record.exc_text = None
    return True


def log_path() -> Path:
    from net.session import Home

    return Home().logs / "anthill.log"


def start_logging() -> None:
    """Libraries' warnings would otherwise be printed across the board."""
    handler = _LogFile(log_path(), maxBytes=1 << 20, backupCount=1, delay=True, encoding="utf-8")
    handler.addFilter(shorten_os_errors)
    logging.basicConfig(handlers=[handler], format=f"%(asctime)s {os.getpid()} %(message)s")


def log_crash(error: BaseException) -> str:
    """The log gets a plain traceback, without local variables, which could reveal a hand."""
    with suppress(ImportError):
        start_logging()
        log.error("%s", "".join(traceback.format_exception(error)))
    if isinstance(error, ImportError):
        return f"A library cannot be loaded ({error}). Install Anthill again."
    if isinstance(error, OSError):
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    return (
        f"Something went wrong inside Anthill ({type(error).__name__}). Your games are saved: "
        f"`anthill resume` carries on. The details are in {log_path()}"
    )
