"""A club's tables are not on the network: they use Unix sockets, in a folder of the club's.

A member's process has `CLUB` for its `bind`, and so can listen and dial nowhere else. Their number
is their port. It runs in that folder, because a socket's whole path must fit in about 100 bytes.
"""

import socket
import sys
from pathlib import Path

CLUB = "club"


def socket_name(port: int) -> str:
    return f"{port}.socket"


def listening_socket(port: int) -> socket.socket:
    if sys.platform == "win32":
        raise OSError("Windows has no clubs")
    Path(socket_name(port)).unlink(missing_ok=True)  # that of their last table
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(socket_name(port))
    except OSError:
        listener.close()
        raise
    return listener
