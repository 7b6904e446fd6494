"""Network addresses, as peers tell them to each other."""

from dataclasses import dataclass

from net.text import make_printable

_MAX_PORT = 65535
_MAX_HOST_LENGTH = 255


@dataclass(frozen=True, slots=True)
class Address:
    """A host and a TCP port. The host may come from a peer, so `str` makes it safe to show."""

    host: str
    port: int

    def __post_init__(self) -> None:
        if not 0 < self.port <= _MAX_PORT or not 0 < len(self.host) <= _MAX_HOST_LENGTH:
            raise ValueError("bad address")

    def __str__(self) -> str:
        host = make_printable(self.host)
        if ":" in host:  # IPv6
            return f"[{host}]:{self.port}"
        return f"{host}:{self.port}"
