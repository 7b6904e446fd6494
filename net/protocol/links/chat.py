"""Table talk. Each line is signed and passed on to every link, and stays out of the record."""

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
from net.text import printable

_COST = 20  # in messages, so that a flood of chat meets the rate limit early
_LINES_IN_TWO_SECONDS = 6


class ChatLine(NamedTuple):
    """The name and the text are safe to show."""

    number: int
    seat: int | None
    name: str
    text: str
    missed_by: tuple[str, ...]  # for a line of our own, the players who were away


def _context(stage: Stage) -> bytes:
    return b"chat" + stage.game.encode()


class ChatLog:
    def __init__(self, me: Identity, open_links: Callable[[], list[Link]]) -> None:
        self._me, self._open_links = me, open_links
        self.lines: deque[ChatLine] = deque(maxlen=500)
        self._seen: deque[bytes] = deque(maxlen=500)  # signatures: a line may come by two routes
        self._spoke_at: deque[float] = deque(maxlen=_LINES_IN_TWO_SECONDS)

    def since(self, number: int) -> list[ChatLine]:
        if not self.lines or self.lines[-1].number <= number:
            return []
        return [line for line in self.lines if line.number > number]

    def say(self, text: str, stage: Stage, now: float) -> None:
        key, text = self._me.key, printable(text).strip()
        if len(text) > limits.MAX_CHAT_LENGTH:
            raise RefusedError(f"A chat line has {limits.MAX_CHAT_LENGTH} characters at most.")
        if len(self._spoke_at) == _LINES_IN_TWO_SECONDS and now - self._spoke_at[0] < 2:
            raise RefusedError("That is too many lines at once: wait a second.")
        if text:
            self._spoke_at.append(now)
            remark = Remark(key.public, self._me.name, os.urandom(8), text)
            self._spread(key.sign(codec.pack(remark), _context(stage)), remark, stage, None)

    def hear(self, link: Link, chat: Chat, stage: Stage) -> None:
        if chat.remark.signature in self._seen:
            return
        remark: Remark = codec.unpack(chat.remark.body, Remark)
        # A host or a player passes on everyone's lines, and is charged only for its own.
        relays = link.dialled or stage.has_seat(link.key)
        if remark.key == link.key or not relays:
            link.spend(_COST)
        if not chat.remark.is_by(remark.key, _context(stage)):
            raise ProtocolError("a chat line is forged")
        self._spread(chat.remark, remark, stage, link)

    def _spread(self, signed: Signed, remark: Remark, stage: Stage, source: Link | None) -> None:
        self._seen.append(signed.signature)
        seats = stage.plan.seats if stage.plan else ()
        seat = next((n for n, seat in enumerate(seats) if seat.key == remark.key), None)
        name = f"{remark.name} (watching)" if seat is None else seats[seat].name
        number = self.lines[-1].number + 1 if self.lines else 1
        missed_by = stage.absentees() if source is None else ()
        line = ChatLine(
            number=number,
            seat=seat,
            name=printable(name),
            text=printable(remark.text),
            missed_by=tuple(map(printable, missed_by)),
        )
        self.lines.append(line)
        for link in self._open_links() if stage.plan else ():  # no plan: no table has taken us in
            if link is not source:
                link.send(Chat(signed))
