"""Who this process is, to the other end of a link."""

from dataclasses import dataclass, field

from net.protocol.links.messages import Purpose
from net.protocol.wire.keys import Key


@dataclass(frozen=True)
class Identity:
    key: Key
    name: str
    purpose: Purpose = Purpose.PLAY
    password: str = field(default="", repr=False)  # as the player typed it
