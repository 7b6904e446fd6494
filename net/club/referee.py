"""The referee, which tracks the players, deadline and result of every game at a club.

Members' processes report what happens at their tables. The referee stores who has each seat, whom
each game waits for and since when, and each result. It tells the members what has changed.

Most reports only change whom a game is waiting for. For anything else the referee *reconciles* the
game: it reads each player's saved *record* (log of moves), and brings the records and the database
up to date. See `reconciler.py`.

This module is synchronous. `server.py` calls it from a single thread.
"""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from net.club.announcer import Announcer, Notify
from net.club.attendance import Attendance, Tell
from net.club.challenges import Challenge, Challenges, ChallengeTerms
from net.club.chat import Chat
from net.club.clock import SECONDS_PER_DAY, ClubClock, describe_duration
from net.club.first_records import write_first_records
from net.club.game_lists import GameLists
from net.club.games import ClubGame, ClubSeat, Games
from net.club.ladder import Ladder
from net.club.matchmaker import Matchmaker
from net.club.members import Club
from net.club.messages import CatchUp
from net.club.position import Position
from net.club.reconciler import Reconciler, describe_lost_key, describe_winners
from net.club.registration import is_local, read_new_game, seat_folders, unknown_finished_games
from net.club.waiting import seconds_left
from net.errors import RefusedError, TableError
from net.storage.seat import SeatFolder

log = logging.getLogger(__name__)


class Referee:
    """Answers members' requests about games. A refusal is raised as RefusedError."""

    def __init__(
        self, club: Club, clock: ClubClock, tell: Tell, notify: Notify | None = None
    ) -> None:
        """`tell` reaches a connected member, and `notify` one who is not connected."""
        self._club = club
        self._clock = clock
        self._games = Games(club)
        self._challenges = Challenges(club.database)
        self._attendance = Attendance(clock, tell)
        self.chat = Chat(club, clock, self._attendance)
        self._matchmaker = Matchmaker(club, clock, self.chat)
        self._lists = GameLists(club, clock, self._attendance, self.chat)
        self._announcer = Announcer(club, clock, self._attendance, notify)
        self._reconciler = Reconciler(club, clock, self._attendance)
        self._to_retry: set[str] = set()  # the ids of games that could not be reconciled

    # ---- Opening, and regular work

    def open(self) -> None:
        """Reconcile the database with the records, which may be ahead of it or behind it."""
        Ladder(self._club).rebuild()
        for game in self._games.unfinished():
            if seat_folders(self._club, game.id) or self._games.result_path(game).exists():
                self._try_to_reconcile(game.id)
            else:
                self._games.forget(game.id)
        for member in self._club.home_numbers():
            self._find_unknown_games(member)
        for game_id in unknown_finished_games(self._club, known=self._games.ids()):
            self._try_to_reconcile(game_id)
        for challenge in self._challenges.all():
            self._follow_up(challenge)

    def tick(self) -> None:
        """Do whatever the passing of time calls for, and retry what failed. Call it each minute."""
        self._clock.save()
        self._club.mark_seen(self._attendance.members)
        for game_id in sorted(self._to_retry):
            self._try_to_reconcile(game_id)
        awaited_members = set()
        for game in self._games.unfinished():
            awaited = game.awaited
            if awaited and game.awaits_answer and self._reconciler.answers_for(game, awaited):
                self._try_to_reconcile(game.id)
            elif awaited:
                awaited_members.add(awaited.member)
        self._publish(awaited_members)  # their deadlines may have come near
        self.update_lists()

    def update_lists(self) -> None:
        """End the challenges that have lapsed, and update every connected member's hall."""
        for challenge in self._matchmaker.end_lapsed():
            self._publish(challenge.members)
        self._publish(self._attendance.members)

    def _publish(self, members: Iterable[int | None]) -> None:
        """Tell these members what has changed for them, and everyone what has in the club."""
        for member in members:
            if member is None:  # a bot's seat
                continue
            if self._attendance.is_connected(member):
                self._lists.send_own_lists(member)
            self._announcer.announce_to(member)
        self._lists.send_club_list()

    def _publish_to_players(self, game: ClubGame) -> None:
        self._publish(seat.member for seat in game.seats)

    # ---- Members' comings and goings

    def arrive(self, member: int) -> None:
        """Take note that a member has connected."""
        self._attendance.connect(member)
        self._find_unknown_games(member)
        self._publish([member])
        self.chat.send_hall_chat(member)
        self._club.mark_seen([member])

    def depart(self, member: int) -> None:
        """Take note that a member has disconnected, perhaps in the middle of a game."""
        self._lists.forget(member)
        for game_id in self._attendance.disconnect(member):
            self._try_to_reconcile(game_id)
        self._club.mark_seen([member])

    def sit_down(self, member: int, game_id: str) -> None:
        """Update a member's copy of a game that they are about to open, and stop acting for them.

        Raises RefusedError if the game cannot be opened.
        """
        game = self._games.get(game_id)
        seat = game.seat_of(member) if game else None
        if game is None or seat is None:  # a lobby, or a game that they play alone
            self._attendance.sit_down(member, game_id)
            return
        self._attendance.stand_up(member, game_id)
        # The member now counts as absent, so reconciling updates their copy too.
        catch_up = self._reconcile(game, returning=seat)
        game = self._games.reload(game)
        refusal = self._why_seat_cannot_open(game, seat)
        if refusal:
            if game.result:  # the refusal says how it ended
                self.saw_end(member, game_id)
            raise RefusedError(refusal)
        self._attendance.sit_down(member, game_id)
        self._attendance.tell(member, catch_up)
        self.chat.send_kept(game, member)

    def _why_seat_cannot_open(self, game: ClubGame, seat: ClubSeat) -> str:
        """Return the reason to show a member who cannot open this game, or "" if they can."""
        has_key = self._reconciler.has_key(game, seat)
        if game.result is None:
            return "" if has_key else "Your key for this game is lost, so you cannot move in it."
        if game.result.note:
            return game.result.note
        winners = describe_winners(game, game.result.places)
        if not self._reconciler.has_recorded_end(game):
            return f"The end of this game's record is lost. {winners}"
        if not has_key:
            return f"Your key for this game is lost. {winners}"
        return ""

    def stand_up(self, member: int, game_id: str) -> None:
        """Take note that a member has closed a game's table."""
        self._attendance.stand_up(member, game_id)
        self.chat.forget_kept(game_id, member)
        self._try_to_reconcile(game_id)

    def saw_end(self, member: int, game_id: str) -> None:
        """Take a finished game off a member's list of games."""
        self._games.mark_end_seen(game_id, member)
        self._publish([member])

    def keep_line(self, member: int, game_id: str, text: str, seats: Sequence[int]) -> None:
        """Keep a member's line of chat for the players in these seats, who missed it."""
        game = self._games.get(game_id)
        speaker = game.seat_of(member) if game else None
        if game and speaker:
            self.chat.keep_for(game, speaker, text, seats)
            self._publish_to_players(game)

    def set_standing_orders(self, member: int, enabled: bool) -> None:
        """Store whether the club answers for an absent member, and give any answer now due."""
        self._club.set_standing_orders(member, enabled)
        for game in self._games.open_for(member):
            if game.awaited and game.awaits_answer:
                self._try_to_reconcile(game.id)

    def moved(self, game_id: str, position: Position) -> None:
        """Take note of a position that a member at the table has saved."""
        game = self._games.get(game_id)
        if game and game.result:
            return
        if game is None or self._needs_the_club(game, position):
            self._try_to_reconcile(game_id)
            return
        try:
            self._reconciler.store_if_newer(game, position)
        except TableError:
            self._to_retry.add(game_id)
            raise
        awaited = self._games.reload(game).awaited
        if awaited and not awaited.playing and not self._attendance.is_at_table(game, awaited):
            # The awaited member is out of the game and absent, and is needed only to run bots.
            # Reconciling passes those bots to another player.
            self._try_to_reconcile(game_id)
        self._publish_to_players(game)

    def _needs_the_club(self, game: ClubGame, position: Position) -> bool:
        """Tell whether the club has a result to enter, or an entry to write for someone absent."""
        if position.ended or position.has_unentered_leave:
            return True
        if position.awaited_seat is None or not position.awaits_answer:
            return False
        return self._reconciler.answers_for(game, game.seats[position.awaited_seat])

    # ---- Challenges. `Matchmaker` has the rules.

    def challenge(self, member: int, names: Sequence[str], terms: ChallengeTerms) -> None:
        self._follow_up(self._matchmaker.challenge(member, names, terms))

    def offer_rematch(self, member: int, game_id: str) -> None:
        self._follow_up(self._matchmaker.rematch(member, game_id))

    def accept_challenge(self, member: int, game_id: str) -> None:
        self._follow_up(self._matchmaker.accept(member, game_id))

    def call_off_challenge(self, member: int, game_id: str) -> None:
        self._publish(self._matchmaker.call_off(member, game_id).members)

    def _follow_up(self, challenge: Challenge) -> None:
        """Begin a challenge's game if everyone has accepted, and tell its members how it stands."""
        if not challenge.unanswered:
            self._try_to_reconcile(challenge.game)
        self._publish(challenge.members)

    # ---- Conceding for someone

    def resign(self, member: int, game_id: str) -> None:
        """Concede for a member who asks for it from outside the game."""
        game, seat = self._game_in_progress(member, game_id)
        if seat.playing:
            self._concede_for(game, seat, "You have conceded this game.")

    def claim(self, member: int, game_id: str) -> None:
        """Concede for the member whom the game waits for, if their time is up.

        A member who has been eliminated may claim too. Otherwise the last member left in a game
        could put off its result for ever by not moving.
        """
        game, seat = self._game_in_progress(member, game_id)
        loser = game.awaited
        if loser is None:
            raise RefusedError("This game is not waiting for anyone.")
        if loser == seat:
            raise RefusedError("The game is waiting for you, so there is nothing to claim.")
        seconds = seconds_left(self._club, self._clock, game)
        if seconds > 0:
            duration = describe_duration(seconds)
            refusal = f"You can claim when {loser.name}'s time is up: {duration} to go."
            if not self._reconciler.has_key(game, loser):
                refusal = f"{describe_lost_key(loser)}. {refusal}"
            raise RefusedError(refusal)
        self._concede_for(game, loser, "Your time ran out, so the club has conceded for you.")

    def _game_in_progress(self, member: int, game_id: str) -> tuple[ClubGame, ClubSeat]:
        """Return a game that is still going on, as its records have it, and the member's seat."""
        game = self._games.get(game_id)
        if game is None or game.seat_of(member) is None:
            raise RefusedError("You have no seat in a game with other members here.")
        self._reconcile(game)
        game = self._games.reload(game)
        if game.result:
            raise RefusedError("This game has ended.")
        seat = game.seat_of(member)
        assert seat is not None
        return game, seat

    def _concede_for(self, game: ClubGame, seat: ClubSeat, explanation: str) -> None:
        if seat.member and self._attendance.is_at_table(game, seat):
            self._attendance.stop_table(seat.member, game.id, explanation)
        self._reconcile(game, conceding=seat)

    # ---- Reconciling

    def _reconcile(
        self, game: ClubGame, returning: ClubSeat | None = None, conceding: ClubSeat | None = None
    ) -> CatchUp:
        catch_up = self._reconciler.reconcile(game, returning, conceding)
        self._publish_to_players(game)
        return catch_up

    def _try_to_reconcile(self, game_id: str) -> None:
        """Reconcile a game, registering it first if it is new. A failure is left for `tick`."""
        try:
            game = self._games.get(game_id) or self._register(game_id)
            if game:
                self._reconcile(game)
            self._to_retry.discard(game_id)
        except TableError as error:
            if game_id not in self._to_retry:
                log.warning("Game %s will be looked at again. %s", game_id, error)
            self._to_retry.add(game_id)

    def _find_unknown_games(self, member: int) -> None:
        """Register any of a member's games that began unreported, because a process was killed."""
        for path in self._club.home_of(member).folders():
            folder = SeatFolder(Path(path))
            if not folder.done and not self._games.get(folder.game) and not is_local(folder):
                self._try_to_reconcile(folder.game)

    def _register(self, game_id: str) -> ClubGame | None:
        """Add a newly begun game to the database. Return None if it is not between members."""
        game = read_new_game(self._club, game_id)
        if game is None:
            self._delete_if_never_begun(game_id)
        challenge = self._challenges.get(game_id)
        # In a restored backup, the records may be newer than the last acceptance in the database.
        if challenge and (game or not challenge.unanswered):
            return self._begin(challenge, has_records=game is not None)
        if game:
            self._games.add(game)
        return game

    def _begin(self, challenge: Challenge, has_records: bool) -> ClubGame:
        """Turn an accepted challenge into a game. An earlier attempt may have left its records."""
        if not has_records:
            write_first_records(self._club, challenge)
        game = read_new_game(self._club, challenge.game)
        assert game is not None
        seconds_per_move = challenge.terms.days_per_move * SECONDS_PER_DAY
        game = replace(game, slow=True, seconds_per_move=seconds_per_move)
        with self._club.database.transaction():
            self._games.add(game)
            self._challenges.delete(challenge.game)
        return game

    def _delete_if_never_begun(self, game_id: str) -> None:
        """Delete the folders, which hold only keys, of a game whose start was cut short."""
        if self._attendance.is_attended(game_id):
            return
        folders = [SeatFolder(path) for path in seat_folders(self._club, game_id)]
        if not any(folder.record.exists() for folder in folders):
            for folder in folders:
                shutil.rmtree(folder.path, ignore_errors=True)
