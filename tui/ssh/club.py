"""A club's server. A caller gets no process until they have shown which member they are."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from net import limits
from net.club import Club, Member, Presence
from net.errors import RefusedError, StorageError
from net.session import Home
from net.text import tidy_name
from tui.ssh.server import Server
from tui.ssh.session import Session
from tui.ssh.ticket import MembersTicket

log = logging.getLogger(__name__)
log.setLevel(logging.INFO)


class _Allowance:
    """So many an hour, from each address."""

    def __init__(self, most: int, what: str) -> None:
        self._most, self._what = most, what
        self._spent: deque[tuple[float, str]] = deque()

    def spend(self, address: str) -> tuple[float, str]:
        while self._spent and self._spent[0][0] < time.monotonic() - 3600:
            self._spent.popleft()
        if sum(other == address for _, other in self._spent) >= self._most:
            raise RefusedError(f"Your machine has made too many {self._what}. Try in an hour.")
        self._spent.append(one := (time.monotonic(), address))
        return one

    def refund(self, one: tuple[float, str]) -> None:
        self._spent.remove(one)


class ClubServer(Server):
    closing_words = "The club has closed for now. Your games are saved."

    def __init__(self, home: Home, bind: str | None, club: Club) -> None:
        super().__init__(home, bind)
        self._club, self._presence = club, Presence(club)
        self._sign_ups = _Allowance(limits.CLUB_SIGN_UPS_AN_HOUR, "new members")
        self._guesses = _Allowance(limits.CLUB_GUESSES_AN_HOUR, "wrong guesses")
        self._presence.clear()
        log.info("The club opens")

    async def admit(self, session: Session) -> MembersTicket:
        try:
            async with asyncio.timeout(limits.SSH_ANSWER_SECONDS):
                member = await self._identify(session)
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

    # ---- At the door. Files are read in threads: this process carries every member's keys.

    async def _identify(self, session: Session) -> Member:
        member = await asyncio.to_thread(self._club.named, session.name)
        if member is None:
            return await self._sign_up(session)
        if session.fingerprint not in member.keys:
            session.tell(f"{member.name} is a member here. If that is not you, use another name.\n")
            session.tell(
                "If you have lost your code, the club's operator can give you a new one.\n"
            )
            await self._prove(session, "code", member.has_code)
            if session.fingerprint:
                await asyncio.to_thread(self._club.enrol, member, session.fingerprint)
                log.info("%s enrolled a key", member.name)
        return member

    async def _sign_up(self, session: Session) -> Member:
        club, name = self._club, tidy_name(session.name)
        await asyncio.to_thread(club.check_free, session.name)
        session.tell(f"Welcome to this Anthill club. Nobody here is called {name} yet.\n")
        answer = await session.ask(f"Join as {name}? Enter for yes, or n to choose another name:")
        if answer.strip().lower() not in ("", "y", "yes"):
            raise RefusedError("Then connect again, with the name that you want before the @.")
        if club.has_password:
            await self._prove(session, "club's password", club.is_password)
        self._sign_ups.spend(session.address)
        member = await asyncio.to_thread(club.sign_up, name, session.fingerprint)
        log.info("%s joined the club", name)
        when = "Your SSH key lets you in. Elsewhere" if member.keys else "With no SSH key"
        session.tell(f"{when}, you will need this code:\n\n    {member.code}\n\n")
        session.tell("Settings shows it again.\n")
        await session.ask("Press Enter to go in.")
        return member

    async def _prove(self, session: Session, what: str, is_right: Callable[[str], bool]) -> None:
        for _ in range(limits.SSH_GUESSES):
            typed = await session.ask(f"The {what}:", secret=True)
            guess = self._guesses.spend(session.address)
            if await asyncio.to_thread(is_right, typed):
                self._guesses.refund(guess)
                return
            log.info("A wrong %s for %s, from %s", what, tidy_name(session.name), session.address)
            await asyncio.sleep(limits.GUESS_SECONDS)
            session.tell(f"That is not the {what}.\n")
        raise RefusedError(f"The club's operator can give you the {what}.")


def _number(session: Session) -> int:
    return session.ticket.number if isinstance(session.ticket, MembersTicket) else 0
