"""Where a process listens."""

from dataclasses import dataclass

from net.text import printable


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int

    def __post_init__(self) -> None:
        if not 0 < self.port < 65536 or not 0 < len(self.host) <= 255:
            raise ValueError("bad address")

    def __str__(self) -> str:
        host = printable(self.host)
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
