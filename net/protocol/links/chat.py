"""Table talk. It is signed and passed on like a note, and stays out of the record."""

import os
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from net import limits
from net.errors import RefusedError
from net.protocol.links.link import Link
from net.protocol.links.messages import Chat, Remark
from net.protocol.wire import codec as wire
from net.protocol.wire.keys import Signed
from net.text import printable

if TYPE_CHECKING:
    from net.protocol.links.node import Node

_COST = 20  # in messages, so that a flood of chat meets the rate limit early
_LINES_IN_TWO_SECONDS = 6


class Said(NamedTuple):
    number: int
    seat: int | None
    name: str
    text: str


class Talk:
    def __init__(self, node: "Node") -> None:
        self._node = node
        self.lines: deque[Said] = deque(maxlen=500)
        self._seen: deque[bytes] = deque(maxlen=500)
        self._spoke = deque([-2.0], maxlen=_LINES_IN_TWO_SECONDS)

    def since(self, number: int) -> list[Said]:
        if not self.lines or self.lines[-1].number <= number:
            return []
        return [said for said in self.lines if said.number > number]

    def say(self, text: str) -> None:
        node, text = self._node, printable(text).strip()
        if len(text) > limits.CHAT_CHARACTERS:
            raise RefusedError(f"A chat line has {limits.CHAT_CHARACTERS} characters at most.")
        if len(self._spoke) == _LINES_IN_TWO_SECONDS and node.now - self._spoke[0] < 2:
            raise RefusedError("That is too many lines at once: wait a second.")
        if text:
            self._spoke.append(node.now)
            remark = Remark(node.key.public, node.name, os.urandom(8), text)
            self._spread(node.key.sign(wire.pack(remark), self._context()), remark, None)

    def hear(self, link: Link, chat: Chat) -> None:
        if chat.remark.signature in self._seen:
            return
        remark: Remark = wire.unpack(chat.remark.body, Remark)
        stage = self._node.stage
        relays = link.dialled or stage.knows(link.key)
        if remark.key == link.key or not relays:
            link.spend(_COST)
        if not chat.remark.is_by(remark.key, self._context()):
            raise RefusedError("a chat line is forged")
        self._spread(chat.remark, remark, link)

    def _context(self) -> bytes:
        return b"chat" + self._node.stage.game.encode()

    def _spread(self, signed: Signed, remark: Remark, source: Link | None) -> None:
        self._seen.append(signed.signature)
        plan = self._node.stage.plan
        seats = plan.seats if plan else ()
        seat = next((n for n, seat in enumerate(seats) if seat.key == remark.key), None)
        name = f"{remark.name} (watching)" if seat is None else seats[seat].name
        number = self.lines[-1].number + 1 if self.lines else 1
        self.lines.append(Said(number, seat, printable(name), printable(remark.text)))
        for link in self._node.proven():
            if link is not source:
                link.send(Chat(signed))
