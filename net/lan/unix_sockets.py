"""The Unix sockets that a club's tables use in place of TCP, so that they are off the network.

A club is an SSH server on which each member plays in a process of their own. That process is given
`CLUB` in place of an IP address to bind to, and so can listen and dial nowhere else.

The protocol addresses a peer by host and port, so each member's number is used as a port, and names
their socket file. The process runs in the folder that holds the sockets, because a socket's whole
path must fit in about 100 bytes.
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
