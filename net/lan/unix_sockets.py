"""The Unix sockets that a club's tables use in place of TCP, so that they are off the network.

A member's process has `CLUB` for its `bind`, and so can listen and dial nowhere else. The member's
number serves as their port. The process runs in the folder that holds the sockets, because a
socket's whole path must fit in about 100 bytes.
"""

import socket
import sys
from pathlib import Path

CLUB = "club"


def socket_name(port: int) -> str:
    """Return the relative path of the socket that stands for a port."""
    return f"{port}.socket"


def listening_socket(port: int) -> socket.socket:
    """Bind the socket that stands for a port, replacing any that an earlier table left."""
    if sys.platform == "win32":
        raise OSError("Windows has no clubs")
    Path(socket_name(port)).unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(socket_name(port))
    except OSError:
        listener.close()
        raise
    return listener
