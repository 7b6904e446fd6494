"""A club's SSH server. A client gets no process until it has shown which member it is.

A member is identified by an SSH key, or by their *code*, a secret that the club issues to them.
"""

import asyncio
import logging
from contextlib import suppress

from net import limits
from net.club import Club
from net.club.server import RefereeServer
from net.errors import RefusedError, StorageError
from net.session import Home
from net.ssh.caller import KeyMatch
from net.ssh.door import Door
from net.ssh.program import VisitorProgram
from net.ssh.server import Server
from net.ssh.session import Session
from net.ssh.status import status_line
from net.ssh.ticket import MemberTicket
from net.text import clean_name

log = logging.getLogger(__name__)
log.setLevel(logging.INFO)


class ClubServer(Server):
    """The SSH server of a club."""

    closing_message = "The club has closed for now. Your games are saved."

    def __init__(
        self,
        home: Home,
        bind: str | None,
        program: VisitorProgram,
        club: Club,
        referee: RefereeServer,
        open_to_all: bool,
    ) -> None:
        super().__init__(home, bind, program)
        self._club = club
        self._referee = referee
        self._door = Door(club, open_to_all)
        log.info("The club opens")

    async def match_key(self, name: str, fingerprint: str) -> KeyMatch:
        return await self._door.match_key(name, fingerprint)

    async def admit(self, session: Session) -> MemberTicket:
        try:
            async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
                member = await self._door.identify(session)
        except TimeoutError:
            raise RefusedError("\r\nThat took too long: connect again.") from None
        except StorageError as error:
            raise _refusal_without_paths(session, error) from None
        await self._end_earlier_sessions(member.number)
        if len(self.sessions) >= limits.MAX_CLUB_SESSIONS:
            raise RefusedError(f"The club has {limits.MAX_CLUB_SESSIONS} members here. Try later.")
        self.sessions.append(session)
        self.notify()
        log.info("%s came, from %s", member.name, session.address)
        return MemberTicket(member.name, member.number, member.code, str(self._club.folder))

    async def run_command(self, session: Session, command: str) -> None:
        match command.split():
            case ["status"]:
                await self._print_status(session, as_json=False)
            case ["status", "--json"]:
                await self._print_status(session, as_json=True)
            case ["status", *_]:
                raise RefusedError("The only option of `status` is --json.")
            case _:
                await super().run_command(session, command)

    async def _print_status(self, session: Session, as_json: bool) -> None:
        """Print what waits for a member. It starts no process, so a shell's prompt can call it."""
        try:
            member = await asyncio.to_thread(self._club.named, session.name)
            if member is None or session.fingerprint not in member.keys:
                raise RefusedError(
                    "`status` needs a member's name, and an SSH key that they have enrolled. "
                    "Connect without a command to check the name, or to enrol this key."
                )
            waiting = await self._referee.waiting_for(member.number)
        except StorageError as error:
            raise _refusal_without_paths(session, error) from None
        for each in waiting:
            session.tell(f"{status_line(each, as_json)}\n")

    async def _end_earlier_sessions(self, member_number: int) -> None:
        # Search again after each await, during which the same member may have connected again.
        while True:
            session = self._find_session(member_number)
            if session is None:
                return
            await session.end("You have connected from another terminal.")

    def _find_session(self, member_number: int) -> Session | None:
        for session in self.sessions:
            if isinstance(session.ticket, MemberTicket) and session.ticket.number == member_number:
                return session
        return None

    def session_ended(self, session: Session, dropped: bool) -> None:
        if session.ticket:
            log.info("%s %s", session.ticket.name, "dropped" if dropped else "went")
        super().session_ended(session, dropped)

    async def end_revoked_sessions(self) -> None:
        """Disconnect each member whom the operator removes, renames or gives a new code."""
        members_changed = self._referee.members_changed
        while True:
            await members_changed.wait()
            members_changed.clear()
            for session in list(self.sessions):
                with suppress(StorageError):
                    await self._end_if_revoked(session)

    async def _end_if_revoked(self, session: Session) -> None:
        ticket = session.ticket
        if not isinstance(ticket, MemberTicket):
            return
        member = await asyncio.to_thread(self._club.numbered, ticket.number)
        if member is None:
            await session.end("The club's operator has removed you.")
        elif member.code != ticket.code:
            await session.end("The club's operator has given you a new code: ask for it.")
        elif member.name != ticket.name:
            await session.end(f"The club's operator has renamed you. Connect as {member.name}.")


def _refusal_without_paths(session: Session, error: StorageError) -> RefusedError:
    """Log a failure of the club's files, and return what the caller may be told of it."""
    log.warning("%s could not come in. %s", clean_name(session.name), error)
    cause = str(error).rpartition(": ")[2]  # what follows the file's path
    return RefusedError(f"The club cannot use its files for you: {cause} Tell its operator.")
