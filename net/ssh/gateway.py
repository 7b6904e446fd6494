"""The gateway: a host's SSH server, which sends every guest to the host's table.

Each guest has a *home*, a folder on the host's disk that holds their saved seats. It is found by
the guest's name and SSH key. A guest with no key is given a secret *code* to use instead.
"""

import time
from dataclasses import replace
from pathlib import Path

from net import limits
from net.errors import GUEST_NOT_NEARBY, RefusedError
from net.lan.nearby import is_nearby, own_subnets
from net.session import Address, Home, Table
from net.ssh.caller import KeyMatch
from net.ssh.program import VisitorProgram
from net.ssh.server import Server
from net.ssh.session import Session
from net.ssh.ticket import GuestTicket
from net.text import clean_name


class Gateway(Server):
    """The SSH server of a host. With `open_to_all`, a new guest may come from any address."""

    closing_message = "The host has closed the table."

    def __init__(self, home: Home, bind: str | None, program: VisitorProgram) -> None:
        super().__init__(home, bind, program)
        self.table: Table | None = None
        self.open_to_all = False
        # Maps the name of each guest who has a seat, and lost their connection, to when they did.
        self._drop_times: dict[str, float] = {}
        # The ids of the games that guests were admitted to. Each rematch adds a new one.
        self._games: set[str] = set()

    async def match_key(self, name: str, fingerprint: str) -> KeyMatch:
        if self.table is None:
            return KeyMatch.NAME_HAS_NO_KEYS
        ticket = self._make_ticket(self.table, name, fingerprint)
        known_homes = self._known_homes(ticket)
        if not known_homes:
            return KeyMatch.NAME_HAS_NO_KEYS
        if ticket.home() in known_homes:
            return KeyMatch.KNOWN
        return KeyMatch.DIFFERENT

    def _make_ticket(self, table: Table, name: str, fingerprint: str) -> GuestTicket:
        network = table.status.network
        assert network, "a table with no network has no gateway"
        return GuestTicket(
            name=clean_name(name) or "guest",
            fingerprint=fingerprint,
            game=table.status.game_id,
            table=Address(self._bind or "127.0.0.1", network.port),  # this address never changes
            bind=self._bind,
            folder=str(self._home.data / "guests"),
        )

    def _known_homes(self, ticket: GuestTicket) -> set[Path]:
        """Return the homes of the known guests who have the ticket's name.

        A guest is known if they have an SSH key, and either have a saved seat in one of this
        gateway's games or are connected.
        """
        games = self._games | {ticket.game}
        homes = set()
        for home in ticket.name_folder.glob("key-*"):
            if any(Home(home).seats(game) for game in games):
                homes.add(home)
        for session in self.sessions:
            other = session.ticket
            if isinstance(other, GuestTicket) and other.fingerprint:
                homes.add(other.home())
        return {home for home in homes if home.parent == ticket.name_folder}

    def _takes_new_guests_from(self, table: Table, address: str) -> bool:
        return self.open_to_all or table.status.has_password or is_nearby(address, own_subnets())

    def _may_be_known(self, ticket: GuestTicket) -> bool:
        """Return whether the ticket may belong to a guest who has been admitted before.

        For a guest with no key, True is provisional: their process still asks for their code.
        """
        if ticket.fingerprint:
            return ticket.home() in self._known_homes(ticket)
        return ticket.may_have_seat()

    async def admit(self, session: Session) -> GuestTicket:
        if self.table is None:
            raise RefusedError("No table is open here just now.")
        ticket = self._make_ticket(self.table, session.name, session.fingerprint)
        if not self._takes_new_guests_from(self.table, session.address):
            if not self._may_be_known(ticket):
                raise RefusedError(GUEST_NOT_NEARBY)
            ticket = replace(ticket, may_be_new=False)
        self._games.add(ticket.game)
        if ticket.fingerprint:
            await self._end_earlier_sessions(ticket)
        capacity = limits.MAX_SSH_GUESTS
        if ticket.may_have_seat():
            capacity *= 2  # a crowd of newcomers must not keep a player from their seat
        if len(self.sessions) >= capacity:
            raise RefusedError(f"This machine has room for only {limits.MAX_SSH_GUESTS} guests.")
        self.sessions.append(session)
        self._drop_times.pop(ticket.name, None)
        return ticket

    async def _end_earlier_sessions(self, ticket: GuestTicket) -> None:
        for session in list(self.sessions):
            if isinstance(session.ticket, GuestTicket) and session.ticket.home() == ticket.home():
                await session.end("You have connected from another terminal.")

    def session_ended(self, session: Session, dropped: bool) -> None:
        if dropped and isinstance(session.ticket, GuestTicket) and session.ticket.may_have_seat():
            self._drop_times[session.ticket.name] = time.monotonic()
        super().session_ended(session, dropped)

    @property
    def guests(self) -> list[str]:
        """The names of the guests who are connected, or recently lost their connection."""
        here = [session.ticket.name for session in self.sessions if session.ticket]
        cutoff = time.monotonic() - limits.SSH_RETURN_SECONDS
        may_return = [name for name, drop_time in self._drop_times.items() if drop_time > cutoff]
        return list(dict.fromkeys(here + may_return))  # without duplicates
