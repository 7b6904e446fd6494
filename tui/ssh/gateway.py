"""`host --ssh`: every guest is sent to one table."""

import time

from net import limits
from net.errors import RefusedError
from net.session import Address, Home, Table
from net.text import tidy_name
from tui.ssh.server import Server
from tui.ssh.session import Session
from tui.ssh.ticket import Ticket


class Gateway(Server):
    closing_words = "The host has closed the table."

    def __init__(self, home: Home, bind: str | None) -> None:
        super().__init__(home, bind)
        self.table: Table | None = None
        self._dropped: dict[str, float] = {}

    async def admit(self, session: Session) -> Ticket:
        name, fingerprint = tidy_name(session.name) or "guest", session.fingerprint
        if not (self.table and (network := self.table.status.network)):
            raise RefusedError("No table is open here just now.")
        game, guests = self.table.status.game_id, str(self._home.data / "guests")
        here = Address(self._bind or "127.0.0.1", network.port)  # this one never changes
        ticket = Ticket(name, fingerprint, game, here, self._bind, guests)
        for old in list(self.sessions):
            if (
                fingerprint
                and isinstance(old.ticket, Ticket)
                and old.ticket.home() == ticket.home()
            ):
                await old.end("You have connected from another terminal.")
        if len(self.sessions) >= limits.SSH_GUESTS * (2 if ticket.may_have_seat() else 1):
            raise RefusedError(f"This machine has its {limits.SSH_GUESTS} guests already.")
        self.sessions.append(session)
        self._dropped.pop(name, None)
        return ticket

    def gone(self, session: Session, dropped: bool) -> None:
        if dropped and isinstance(session.ticket, Ticket) and session.ticket.may_have_seat():
            self._dropped[session.ticket.name] = time.monotonic()
        super().gone(session, dropped)

    @property
    def guests(self) -> list[str]:
        """Those who are here, and those who dropped and may yet return."""
        here = [session.ticket.name for session in self.sessions if session.ticket]
        since = time.monotonic() - limits.SSH_RETURN_SECONDS
        return list(dict.fromkeys(here + [n for n, when in self._dropped.items() if when > since]))
