"""Chat. Each line is signed and relayed to everyone, and is not saved with the game.

A *link* is a connection to another process. The *stage* is the lobby or game that this process is
in, which knows who has a seat.
"""

import os
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from net import limits
from net.errors import ProtocolError, RefusedError
from net.protocol.links.link import Identity, Link
from net.protocol.links.messages import Chat, Remark
from net.protocol.links.stage import Stage
from net.protocol.wire import codec
from net.protocol.wire.keys import Signed
from net.text import make_printable

_MAX_LINES_KEPT = 500
# Our own player may say this many lines in this many seconds.
_MAX_BURST_LINES = 6
_BURST_SECONDS = 2
# A line counts as this many messages, so that a flood of chat meets a link's rate limit early.
_MESSAGES_PER_LINE = 20
_NONCE_BYTES = 8


class ChatLine(NamedTuple):
    """A line of chat, with its text and names made safe to show."""

    number: int  # counts from 1, in the order that this process received the lines
    seat: int | None  # None for a watcher
    name: str
    text: str
    # The names of the players who were away when we sent this line. Empty for others' lines.
    missed_by: tuple[str, ...] = ()
    # Whether it was said while our player was away, and a club kept it for them.
    was_kept: bool = False


class ChatLog:
    """A node's recent chat. It sends our own lines, and checks and relays everyone else's."""

    def __init__(self, me: Identity, open_links: Callable[[], list[Link]]) -> None:
        self.lines: deque[ChatLine] = deque(maxlen=_MAX_LINES_KEPT)
        self._me = me
        self._open_links = open_links
        # A line may arrive by two routes, and must be shown only once.
        self._seen_signatures: deque[bytes] = deque(maxlen=_MAX_LINES_KEPT)
        self._sent_at: deque[float] = deque(maxlen=_MAX_BURST_LINES)

    def since(self, number: int) -> list[ChatLine]:
        """Return the lines that came after the one with this number."""
        if self._last_number() <= number:
            return []
        return [line for line in self.lines if line.number > number]

    def say(self, text: str, stage: Stage, now: float) -> None:
        """Send a line of our own. Raise RefusedError if it is too long, or comes too soon."""
        text = make_printable(text).strip()
        if len(text) > limits.MAX_CHAT_LENGTH:
            raise RefusedError(f"A chat line has {limits.MAX_CHAT_LENGTH} characters at most.")
        if len(self._sent_at) == _MAX_BURST_LINES and now - self._sent_at[0] < _BURST_SECONDS:
            raise RefusedError("That is too many lines at once: wait a second.")
        if not text:
            return
        self._sent_at.append(now)
        key = self._me.key
        remark = Remark(
            key=key.public, name=self._me.name, nonce=os.urandom(_NONCE_BYTES), text=text
        )
        signed = key.sign(codec.pack(remark), _signing_context(stage))
        self._append(remark, stage, missed_by=stage.absent_names())
        self._relay(signed, stage, source=None)

    def receive(self, link: Link, chat: Chat, stage: Stage) -> None:
        """Keep and relay a line from a link. Raise ProtocolError if it is forged, or a flood."""
        signed = chat.remark
        if signed.signature in self._seen_signatures:
            return
        remark: Remark = codec.unpack(signed.body, Remark)
        # A table that we dialled, or a player, passes on everyone's lines. Only the lines that
        # such a sender wrote itself count against its link's rate limit.
        passes_lines_on = link.dialled or stage.has_seat(link.key)
        counts_against_rate_limit = remark.key == link.key or not passes_lines_on
        if counts_against_rate_limit:
            link.spend_credit(_MESSAGES_PER_LINE)
        if not signed.is_by(remark.key, _signing_context(stage)):
            raise ProtocolError("a chat line is forged")
        self._append(remark, stage, missed_by=())
        self._relay(signed, stage, source=link)

    def add_kept_line(self, seat: int, name: str, text: str) -> None:
        """Add a line that a club kept for our player. It is not passed on."""
        number = self._last_number() + 1
        self.lines.append(ChatLine(number, seat, name, text, was_kept=True))

    def _last_number(self) -> int:
        return self.lines[-1].number if self.lines else 0

    def _append(self, remark: Remark, stage: Stage, missed_by: tuple[str, ...]) -> None:
        seat, name = _identify_speaker(remark, stage)
        line = ChatLine(
            number=self._last_number() + 1,
            seat=seat,
            name=make_printable(name),
            text=make_printable(remark.text),
            missed_by=tuple(map(make_printable, missed_by)),
        )
        self.lines.append(line)

    def _relay(self, signed: Signed, stage: Stage, source: Link | None) -> None:
        """Send a line on every link but the one that it came by."""
        self._seen_signatures.append(signed.signature)
        if stage.plan is None:  # we have not been admitted to a table yet
            return
        for link in self._open_links():
            if link is not source:
                link.send(Chat(signed))


def _signing_context(stage: Stage) -> bytes:
    return b"chat" + stage.game.encode()


def _identify_speaker(remark: Remark, stage: Stage) -> tuple[int | None, str]:
    """Return the seat and name of a remark's author. A player is named by their seat."""
    if stage.plan is not None:
        for number, seat in enumerate(stage.plan.seats):
            if seat.key == remark.key:
                return number, seat.name
    return None, f"{remark.name} (watching)"
