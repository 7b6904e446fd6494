"""The rules for challenges: who may send one, and how one is answered, withdrawn or expires.

When the last member accepts a challenge, the referee begins its game.
"""

from collections.abc import Sequence

from anthill.options import Options
from net import limits
from net.club.allowance import Allowance
from net.club.challenges import (
    DAYS_PER_MOVE,
    MAX_RIVALS,
    USUAL_DAYS_PER_MOVE,
    Challenge,
    Challenges,
    ChallengeTerms,
    Party,
)
from net.club.chat import Chat
from net.club.clock import SECONDS_PER_DAY, ClubClock
from net.club.copies import furthest, read_copies
from net.club.games import ClubGame, Games
from net.club.members import Club, Member
from net.club.policy import ClubPolicy
from net.errors import RefusedError
from net.text import clean_name, listed


class Matchmaker:
    """Carries out members' requests about challenges. A refusal is raised as RefusedError.

    Each request returns the challenge that it concerned.
    """

    def __init__(self, club: Club, clock: ClubClock, chat: Chat) -> None:
        self._club = club
        self._clock = clock
        self._chat = chat
        self._games = Games(club)
        self._challenges = Challenges(club.database)
        self._sent = Allowance(
            limit=limits.MAX_CLUB_CHALLENGES_PER_HOUR,
            seconds=3600,
            refusal="You have sent too many challenges. Try again in an hour.",
            now=clock.now,
        )

    # ---- Sending

    def challenge(self, member: int, names: Sequence[str], terms: ChallengeTerms) -> Challenge:
        """Invite the members who have these names to a slow game."""
        if not 1 <= len(names) <= MAX_RIVALS:
            raise RefusedError(f"Challenge 1 to {MAX_RIVALS} members.")
        rivals = [self._member_named(name) for name in names]
        numbers = {rival.number for rival in rivals}
        if member in numbers:
            raise RefusedError("You cannot challenge yourself.")
        if len(numbers) < len(rivals):
            raise RefusedError("Name each member once.")
        if terms.days_per_move not in DAYS_PER_MOVE:
            choices = listed([str(days) for days in DAYS_PER_MOVE], "or")
            raise RefusedError(f"Choose {choices} days a move.")
        try:
            Options().with_preset(terms.preset, 1 + len(rivals))
        except ValueError as error:
            raise RefusedError(str(error)) from None
        return self._send(member, rivals, terms)

    def rematch(self, member: int, game_id: str) -> Challenge:
        """Challenge a finished game's members to another like it, or accept if one of them has."""
        for challenge in self._challenges.involving(member):
            if challenge.terms.rematch_of == game_id:
                return self._accept(member, challenge)
        game = self._games.get(game_id)
        if game is None or game.result is None or game.seat_of(member) is None:
            raise RefusedError("Only a game that you have finished can have a rematch.")
        others = [seat for seat in game.players if seat.member != member]
        rivals = []
        for seat in others:
            assert seat.member is not None
            rival = self._club.numbered(seat.member)
            if rival is None:
                raise RefusedError(f"{seat.name} is no longer a member.")
            rivals.append(rival)
        return self._send(member, rivals, self._terms_of_rematch(game))

    def _terms_of_rematch(self, game: ClubGame) -> ChallengeTerms:
        copies = read_copies([self._games.result_path(game)], game.digest)
        if not copies:
            raise RefusedError("That game's record is lost. Send a challenge from the hall.")
        plan = furthest(copies).record.plan
        days = round(game.seconds_per_move / SECONDS_PER_DAY) if game.slow else USUAL_DAYS_PER_MOVE
        return ChallengeTerms(
            preset=plan.preset,
            days_per_move=days,
            extras=plan.extras,
            bots=tuple(seat.bot for seat in plan.seats if seat.bot),
            rematch_of=game.id,
        )

    def _member_named(self, name: str) -> Member:
        member = self._club.named(name)
        if member is None:
            raise RefusedError(f"No member is called {clean_name(name)}.")
        return member

    def _send(self, member: int, rivals: Sequence[Member], terms: ChallengeTerms) -> Challenge:
        challenger = self._club.numbered(member)
        if challenger is None:
            raise RefusedError("You are no longer a member.")
        self._check_room(challenger, rivals)
        self._sent.spend(member)
        parties = [Party(member, challenger.name, accepted=True)]
        parties += [Party(rival.number, rival.name, accepted=False) for rival in rivals]
        challenge = Challenge(
            game=ClubPolicy(self._club).new_game_id(),
            parties=tuple(parties),
            terms=terms,
            expires_at=self._clock.now() + limits.CLUB_CHALLENGE_DAYS * SECONDS_PER_DAY,
        )
        self._challenges.add(challenge)
        return challenge

    def _check_room(self, challenger: Member, rivals: Sequence[Member]) -> None:
        members = {member.number for member in (challenger, *rivals)}
        for earlier in self._challenges.involving(challenger.number):
            if earlier.waits_for(challenger.number) and set(earlier.members) == members:
                name = earlier.challenger.name
                raise RefusedError(f"{name} has already challenged you. Accept or decline that.")
            # A challenge is answered by its sender's name, so that name must identify it.
            is_ours = earlier.challenger.member == challenger.number
            for rival in rivals:
                if is_ours and earlier.waits_for(rival.number):
                    raise RefusedError(f"{rival.name} has yet to answer your last challenge.")
        for member in (challenger, *rivals):
            if len(self._challenges.involving(member.number)) >= limits.MAX_CLUB_CHALLENGES:
                count = limits.MAX_CLUB_CHALLENGES
                raise RefusedError(f"{member.name} has {count} open challenges already.")

    # ---- Answering

    def accept(self, member: int, game_id: str) -> Challenge:
        return self._accept(member, self._open_challenge(member, game_id))

    def _accept(self, member: int, challenge: Challenge) -> Challenge:
        self._challenges.accept(challenge.game, member)
        return self._open_challenge(member, challenge.game)

    def call_off(self, member: int, game_id: str) -> Challenge:
        """Decline a challenge, or withdraw from one. Either ends it for all of its members."""
        challenge = self._open_challenge(member, game_id)
        name = next(party.name for party in challenge.parties if party.member == member)
        verb = "declined" if challenge.waits_for(member) else "withdrew"
        self._end(challenge, f"{name} {verb}", already_knows=member)
        return challenge

    def _open_challenge(self, member: int, game_id: str) -> Challenge:
        challenge = self._challenges.get(game_id)
        if challenge is None or member not in challenge.members:
            raise RefusedError("That challenge is no longer open.")
        return challenge

    def end_lapsed(self) -> list[Challenge]:
        """End the challenges that have expired or whose members were removed, and return them."""
        lapsed = []
        for challenge in self._challenges.all():
            reason = self._why_lapsed(challenge)
            if reason:
                self._end(challenge, reason)
                lapsed.append(challenge)
        return lapsed

    def _why_lapsed(self, challenge: Challenge) -> str:
        for party in challenge.parties:
            if not self._club.is_member(party.member):
                return f"{party.name} is no longer a member"
        if challenge.unanswered and challenge.expires_at <= self._clock.now():
            names = listed([party.name for party in challenge.unanswered])
            return f"{names} did not answer in {limits.CLUB_CHALLENGE_DAYS} days"
        return ""

    def _end(self, challenge: Challenge, reason: str, already_knows: int | None = None) -> None:
        """Delete a challenge, and tell its members why."""
        with self._club.database.transaction():
            self._challenges.delete(challenge.game)
            for member in challenge.members:
                if member != already_knows:
                    rivals = listed(challenge.rivals_of(member))
                    self._chat.tell(member, f"Your challenge with {rivals} is off: {reason}.")
