"""The questions with which a club identifies an SSH client (a *caller*), or signs them up.

A member gets in with an SSH key that they have *enrolled*, which means stored with the club, or by
typing their *code*, a secret that the club issued to them.
"""

import asyncio
import logging
from collections.abc import Callable

from net import limits
from net.club import Club, Member
from net.club.allowance import Allowance
from net.errors import RefusedError, StorageError
from net.lan.nearby import address_group, is_nearby, own_subnets
from net.ssh.caller import KeyMatch
from net.ssh.session import Session
from net.text import clean_name

log = logging.getLogger(__name__)
log.setLevel(logging.INFO)

_HOUR = 3600
_NOT_NEARBY = (
    "Nobody here is called {name}, and this club takes sign-ups only from its own network. "
    "Sign up from there, or ask its operator to set a password."
)


def _hourly_allowance(limit: int, what: str) -> Allowance:
    return Allowance(limit, _HOUR, f"Too many {what} from your address. Try again in an hour.")


def _address_group_of(session: Session) -> str:
    """Return what the limits for each address count this caller under."""
    return address_group(session.address, own_subnets())


class Door:
    """Decides who a caller is. With `open_to_all`, signing up is allowed from any address.

    The club's files are read in threads, because this process also relays every member's screen.
    """

    def __init__(self, club: Club, open_to_all: bool) -> None:
        self._club = club
        self._open_to_all = open_to_all
        self._sign_ups = _hourly_allowance(limits.MAX_CLUB_SIGN_UPS_PER_HOUR, "sign-ups")
        self._guesses = _hourly_allowance(limits.MAX_CLUB_GUESSES_PER_HOUR, "wrong guesses")
        # Hashing a password is slow. Guesses are checked one at a time, so that a flood of them
        # cannot occupy the worker threads that members need in order to log in.
        self._checking_a_guess = asyncio.Lock()

    async def match_key(self, name: str, fingerprint: str) -> KeyMatch:
        """Compare an offered key with the keys of the member who has this name."""
        try:
            member = await asyncio.to_thread(self._club.named, name)
        except StorageError:
            member = None  # `identify` meets the same error, where the caller can be told of it
        if member is None or not member.keys:
            return KeyMatch.NAME_HAS_NO_KEYS
        if fingerprint in member.keys:
            return KeyMatch.KNOWN
        return KeyMatch.DIFFERENT

    async def identify(self, session: Session) -> Member:
        """Return the member that this caller has shown themselves to be, or raise RefusedError."""
        member = await asyncio.to_thread(self._club.named, session.name)
        if member is None:
            owner = await self._offer_owners_of_key(session)
            if owner:
                return owner
            return await self._sign_up(session)
        if session.fingerprint not in member.keys:
            await self._ask_for_code(session, member)
            await self._offer_to_enrol(session, member)
        return member

    async def _offer_owners_of_key(self, session: Session) -> Member | None:
        """Handle an unknown name whose key belongs to a member, by offering to log in as them.

        Return the member that the caller accepts, or None.
        """
        if not session.fingerprint:
            return None
        name = clean_name(session.name)
        for owner in await asyncio.to_thread(self._club.owners_of_key, session.fingerprint):
            session.tell(f"Nobody here is called {name}, but your SSH key is {owner.name}'s.\n")
            answer = await session.ask(f"Go in as {owner.name}? Enter for yes, or n for no:")
            if _is_yes(answer, default=True):
                return owner
        return None

    async def _ask_for_code(self, session: Session, member: Member) -> None:
        session.tell(f"{member.name} is a member here. If that is not you, use another name.\n")
        session.tell("If you have lost your code, the club's operator can give you a new one.\n")
        await self._ask_for_secret(session, "code", member.has_code)

    async def _offer_to_enrol(self, session: Session, member: Member) -> None:
        if not session.fingerprint:
            return
        session.tell(
            f"Enrolling this machine's SSH key lets it in as {member.name} without the code.\n"
            "Do not enrol a borrowed or shared machine.\n"
        )
        answer = await session.ask("Enrol this key? y for yes, or Enter for no:")
        if _is_yes(answer, default=False):
            await asyncio.to_thread(self._club.enrol, member, session.fingerprint)
            log.info("%s enrolled a key", member.name)

    async def _sign_up(self, session: Session) -> Member:
        name = clean_name(session.name)
        needs_password = self._club.has_password
        if not (needs_password or self._open_to_all or is_nearby(session.address, own_subnets())):
            log.info("Refused a sign-up from %s, outside this machine's network", session.address)
            raise RefusedError(_NOT_NEARBY.format(name=name))
        await asyncio.to_thread(self._club.check_free, session.name)

        session.tell(f"Welcome to this Anthill club. Nobody here is called {name} yet.\n")
        answer = await session.ask(f"Join as {name}? Enter for yes, or n to choose another name:")
        if not _is_yes(answer, default=True):
            raise RefusedError("Then connect again, with the name that you want before the @.")
        if needs_password:
            await self._ask_for_secret(session, "club's password", self._club.is_password)
        self._sign_ups.spend(_address_group_of(session))
        member = await asyncio.to_thread(self._club.sign_up, name, session.fingerprint)
        log.info("%s joined the club", name)

        if member.keys:
            session.tell("Your SSH key lets you in. Elsewhere, you will need this code:\n")
        else:
            session.tell("With no SSH key, you will need this code:\n")
        session.tell(f"\n    {member.code}\n\nSettings shows it again.\n")
        await session.ask("Press Enter to go in.")
        return member

    async def _ask_for_secret(
        self, session: Session, what: str, is_right: Callable[[str], bool]
    ) -> None:
        """Return once the caller has typed the right answer, or raise RefusedError."""
        for _ in range(limits.MAX_SSH_GUESSES):
            typed = await session.ask(f"The {what}:", secret=True)
            # Count the guess before checking it, so that parallel guesses cannot exceed the limit.
            guess = self._guesses.spend(_address_group_of(session))
            async with self._checking_a_guess:
                was_right = await asyncio.to_thread(is_right, typed)
            if was_right:
                self._guesses.refund(guess)
                return
            log.info("A wrong %s for %s, from %s", what, clean_name(session.name), session.address)
            await asyncio.sleep(limits.GUESS_SECONDS)
            session.tell(f"That is not the {what}.\n")
        raise RefusedError(f"The club's operator can give you the {what}.")


def _is_yes(answer: str, default: bool) -> bool:
    word = answer.strip().lower()
    if not word:
        return default
    return word in ("y", "yes")
