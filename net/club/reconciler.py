"""Reconciling a game: making its records, the database and its open tables agree.

Each player saves their own copy of the game's *record*, its log of moves. The steps are:

1. Read every player's copy of the record.
2. Open the game as each absent member, to update their copy and add any entry that they owe,
   such as a rival's concession, or their defence against an attack.
3. Store how the game now stands, and enter its result if it has ended.
4. Tell the members who have the game open to read the other copies.

This can safely be repeated. So an attempt that fails is tried again, and a club that was killed
recovers by reconciling each unfinished game as it opens.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from net.club import messages
from net.club.attendance import Attendance
from net.club.clock import ClubClock
from net.club.copies import Copies, furthest, furthest_path, observer, progress_of, read_copies
from net.club.games import ClubGame, ClubSeat, GameResult, Games
from net.club.ladder import Ladder
from net.club.members import Club
from net.club.position import Position, position_of
from net.club.proxy import Proxy, exchange, key_for, repair
from net.club.rating_rules import places
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Leave
from net.protocol.wire.keys import Signed
from net.storage.files import wrap_os_errors, write_private


class Reconciler:
    """Reconciles games, by the module's four steps. An unusable file raises TableError."""

    def __init__(self, club: Club, clock: ClubClock, attendance: Attendance) -> None:
        self._club = club
        self._clock = clock
        self._attendance = attendance
        self._games = Games(club)
        self._ladder = Ladder(club)
        # Maps each game's id to the `Position.progress` of the last position stored for it.
        self._stored_progress: dict[str, tuple[int, ...]] = {}

    def reconcile(
        self, game: ClubGame, returning: ClubSeat | None = None, conceding: ClubSeat | None = None
    ) -> messages.CatchUp:
        """Reconcile a game, and return the message sent to the members who have it open.

        `returning` is a seat whose member is about to open it, and `conceding` one to concede for.
        """
        copies = self._read_copies(game)
        notes: list[Signed] = []
        was_ended_by_club = game.result is not None and bool(game.result.note)
        if copies and not was_ended_by_club:
            notes = self._act_for_absent(game, copies, returning, conceding)
        if not game.result:
            self._store_outcome(game, copies, conceding)
        game = self._games.reload(game)
        if game.result:
            self._tidy_finished_game(game, copies)
        catch_up = messages.CatchUp(
            game=game.id,
            records=tuple(str(path) for path in copies),
            notes=tuple(notes),
            members=tuple(seat.member for seat in game.seats if seat.member),
        )
        for member in self._attendance.members_at_table(game):
            self._attendance.tell(member, catch_up)
        return catch_up

    def answers_for(self, game: ClubGame, seat: ClubSeat) -> bool:
        """Tell whether the club would now answer an attack or a trade offer for this seat."""
        if seat.member is None or not self._attendance.has_gone(game, seat):
            return False
        return self._club.has_standing_orders(seat.member)

    def has_key(self, game: ClubGame, seat: ClubSeat) -> bool:
        """Return whether the seat's secret key survives, in the database or in its folder."""
        # A person's seat has no member if its folder was lost, and the member was removed, before
        # the club registered the game.
        if seat.member is None:
            return False
        return key_for(seat, self._games.folder_of(game, seat)) is not None

    def has_recorded_end(self, game: ClubGame) -> bool:
        """Return whether any copy has the game's end. After a backup is restored, none may."""
        return any(saved.record.state.winners for saved in self._read_copies(game).values())

    def _read_copies(self, game: ClubGame) -> Copies:
        paths = [self._games.folder_of(game, seat).record for seat in game.players]
        paths.append(self._games.result_path(game))
        return read_copies(paths, game.digest)

    # ---- Acting for absent members

    def _act_for_absent(
        self, game: ClubGame, copies: Copies, returning: ClubSeat | None, conceding: ClubSeat | None
    ) -> list[Signed]:
        """Update each absent member's record, and `copies` to match.

        Return the notes (signed statements, such as votes) that those members would have sent.
        """
        absent = [seat for seat in game.players if not self._attendance.is_at_table(game, seat)]
        # Someone who has seen the end may have deleted the game, and it must not come back.
        absent = [seat for seat in absent if not seat.seen_end or seat == returning]
        if returning is None and conceding is None and self._is_up_to_date(game, absent, copies):
            return []
        header = furthest(copies).record.header
        with ExitStack() as stack:
            by_seat = {}
            for seat in absent:
                folder = self._games.folder_of(game, seat)
                key = key_for(seat, folder)
                if key is not None:
                    repair(folder, key, header, copies)
                    by_seat[seat.number] = stack.enter_context(closing(Proxy(folder, key)))
            proxies = list(by_seat.values())
            exchange(proxies, copies)
            if conceding and conceding.number in by_seat:
                by_seat[conceding.number].concede()
                exchange(proxies, copies)
            for number, proxy in by_seat.items():
                seat = game.seats[number]
                if seat != returning and self.answers_for(game, seat):
                    proxy.follow_standing_orders()
            exchange(proxies, copies)
            return [note for proxy in proxies for note in proxy.notes()]

    def _is_up_to_date(self, game: ClubGame, seats: Sequence[ClubSeat], copies: Copies) -> bool:
        """Tell whether acting for these seats would plainly change nothing."""
        best = furthest(copies)
        # An eliminated member may have to leave, and a saved note (`promises`) may need acting on.
        someone_is_out = bool(best.record.fallen_at)
        if someone_is_out or any(saved.promises for saved in copies.values()):
            return False
        if best.record.state.winners and not game.result:
            return False
        for seat in seats:
            player = best.record.keepers.owners[seat.number]
            if best.record.is_asked_to_answer(player) and self.answers_for(game, seat):
                return False
            own_copy = copies.get(self._games.folder_of(game, seat).record)
            if own_copy is None or progress_of(own_copy) != progress_of(best):
                return False
        return True

    # ---- Storing how a game stands

    def store_if_newer(self, game: ClubGame, position: Position) -> None:
        """Store a position that a member reports, unless a later one is already stored."""
        if position.progress >= self._stored_progress.get(game.id, ()):
            self._store_position(game, position)

    def _store_position(self, game: ClubGame, position: Position) -> None:
        self._stored_progress[game.id] = position.progress
        changed = [seat for seat in game.seats if seat.playing != position.playing[seat.number]]
        is_new_wait = position.wait_id != game.wait_id
        is_new_stage = (position.round, position.awaits_answer) != (game.round, game.awaits_answer)
        if not (changed or is_new_wait or is_new_stage):
            return
        with self._club.database.transaction():
            self._games.set_stage(game.id, position.round, position.awaits_answer)
            for seat in changed:
                self._games.set_playing(game.id, seat.number, position.playing[seat.number])
            if is_new_wait:
                now = self._clock.now()
                self._games.start_waiting(game.id, position.awaited_seat, position.wait_id, now)
            self._clock.save()

    def _store_outcome(self, game: ClubGame, copies: Copies, conceding: ClubSeat | None) -> None:
        """Store the position of a game that had no result, and its result if it has one now."""
        is_attended = bool(self._attendance.members_at_table(game))
        if not copies:
            # A member who has the game open will write their record again from memory.
            if not is_attended:
                note = "Every copy of this game's record is lost, so it does not count."
                self._end_by_club(game, GameResult((), file="", note=note, ended_at=time.time()))
            return
        peer = observer(copies)
        position = position_of(peer)
        self._store_position(game, position)
        awaited = self._games.reload(game).awaited
        if position.ended:
            # With three players or more, a connected player may yet undo the last move, by
            # completing a vote to replace its author with a bot. "Settled" rules that out.
            if position.settled or not is_attended:
                self._enter_result(game, copies)
        elif conceding and not self.has_key(game, conceding):
            self._end_as_it_stands(game, peer, describe_lost_key(conceding), loser=conceding)
        elif awaited is None:
            self._end_as_it_stands(game, peer, "Every member has left this game")
        elif sum(position.playing) < 2 and not self.has_key(game, awaited):
            self._end_as_it_stands(game, peer, describe_lost_key(awaited))

    # ---- Ending a game

    def _enter_result(self, game: ClubGame, copies: Copies) -> None:
        """Keep the most advanced copy in the club's results, and store the result and ratings."""
        source = furthest_path(copies)
        path = self._games.result_path(game)
        _copy_record(source, path)
        result = GameResult(places(copies[source].record), path.name, note="", ended_at=time.time())
        self._ladder.enter_result(game, result)

    def _end_as_it_stands(
        self, game: ClubGame, peer: Peer, cause: str, loser: ClubSeat | None = None
    ) -> None:
        """End a game that cannot continue, ranking the seats as they stand.

        `loser`, if given, counts as eliminated after the last entry.
        """
        record = peer.record
        left_at = {
            player: leave.length for player, leave in peer.gossip.claims_by_player(Leave).items()
        }
        if loser:
            left_at[record.terms.keys.index(loser.public_key)] = record.length + 1
        final_places = places(record, left_at)
        note = f"{cause}, so the club has ended it. {describe_winners(game, final_places)}"
        self._end_by_club(game, GameResult(final_places, file="", note=note, ended_at=time.time()))

    def _end_by_club(self, game: ClubGame, result: GameResult) -> None:
        """Store a result that the record does not have, and close the game's open tables."""
        self._ladder.enter_result(game, result)
        for member in self._attendance.members_at_table(game):
            self._attendance.stop_table(member, game.id, result.note)

    def _tidy_finished_game(self, game: ClubGame, copies: Copies) -> None:
        """Mark the game as not resumable, and repair the club's own copy if it lacks the end."""
        assert game.result is not None
        self._stored_progress.pop(game.id, None)
        for seat in game.players:
            self._games.folder_of(game, seat).mark_done()
        whole = [path for path, saved in copies.items() if saved.record.state.winners]
        path = self._games.result_path(game)
        if game.result.file and whole and path not in whole:
            _copy_record(whole[0], path)


def _copy_record(source: Path, target: Path) -> None:
    with wrap_os_errors("write", target):
        write_private(target, source.read_bytes())


def describe_lost_key(seat: ClubSeat) -> str:
    """Return the clause that tells members that a seat's key is lost."""
    return f"{seat.name}'s files for this game are damaged"


def describe_winners(game: ClubGame, final_places: Sequence[int]) -> str:
    """Return a sentence such as "ann wins."."""
    names = [seat.name for seat in game.seats if final_places[seat.number] == 0]
    if len(names) == 1:
        return f"{names[0]} wins."
    return f"{' and '.join(names)} draw."
