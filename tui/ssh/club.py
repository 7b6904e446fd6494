"""A club's server. A caller gets no process until they have shown which member they are."""

import asyncio
import logging
from contextlib import suppress

from net import limits
from net.club import Club, Presence
from net.errors import RefusedError, StorageError
from net.session import Home
from net.text import tidy_name
from tui.ssh.caller import KeyMatch
from tui.ssh.door import Door
from tui.ssh.server import Server
from tui.ssh.session import Session
from tui.ssh.ticket import MembersTicket

log = logging.getLogger(__name__)
log.setLevel(logging.INFO)


class ClubServer(Server):
    """The SSH server of a club."""

    closing_words = "The club has closed for now. Your games are saved."

    def __init__(self, home: Home, bind: str | None, club: Club, open_to_all: bool) -> None:
        super().__init__(home, bind)
        self._club, self._presence = club, Presence(club)
        self._door = Door(club, open_to_all)
        self._presence.clear()
        log.info("The club opens")

    async def match_key(self, name: str, fingerprint: str) -> KeyMatch:
        return await self._door.match_key(name, fingerprint)

    async def admit(self, session: Session) -> MembersTicket:
        try:
            async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
                member = await self._door.identify(session)
        except TimeoutError:
            raise RefusedError("\r\nThat took too long: connect again.") from None
        except StorageError as error:
            log.warning("%s could not come in. %s", tidy_name(session.name), error)
            cause = str(error).rpartition(": ")[2]
            raise RefusedError(
                f"The club cannot use its files for you: {cause} Tell its operator."
            ) from None
        while earlier := [old for old in self.sessions if _number(old) == member.number]:
            await earlier[0].end("You have connected from another terminal.")
        if len(self.sessions) >= limits.CLUB_SESSIONS:
            raise RefusedError(f"The club has {limits.CLUB_SESSIONS} members here. Try later.")
        self.sessions.append(session)
        self.notify()
        log.info("%s came, from %s", member.name, session.address)
        return MembersTicket(member.name, member.number, member.code, str(self._club.folder))

    def gone(self, session: Session, dropped: bool) -> None:
        if isinstance(ticket := session.ticket, MembersTicket):
            self._presence.clear(ticket.number)
            log.info("%s %s", ticket.name, "dropped" if dropped else "went")
        super().gone(session, dropped)

    async def follow_the_operator(self) -> None:
        """Whoever is removed, or given a new code, is put out at once."""
        while await self.until(lambda: self.sessions):
            for session in list(self.sessions):
                if isinstance(ticket := session.ticket, MembersTicket):
                    with suppress(StorageError):
                        member = await asyncio.to_thread(self._club.numbered, ticket.number)
                        if member is None or member.code != ticket.code:
                            what = "given you a new code: ask for it" if member else "removed you"
                            await session.end(f"The club's operator has {what}.")
            await asyncio.sleep(2)


def _number(session: Session) -> int:
    return session.ticket.number if isinstance(session.ticket, MembersTicket) else 0
