"""The referee: the one owner of the facts about a club's games.

Members' processes report what happens at their tables. The referee writes down who sits where,
whom each game waits for and since when, and each result. It tells the members what has changed.

Most reports only move the wait on. Anything else leads to a *review* of the game:

1. Read every seat's copy of the record.
2. Sit in for the absent members, to bring their copies up to date and write what is due.
3. Store how the game now stands, and enter its result if it has ended.
4. Have the members who are at the table catch up.

A review can safely be repeated. So one that fails is tried again, and a club that was killed
recovers by reviewing each unfinished game as it opens.

Nothing here is asynchronous or waits. `server.py` calls it from a single thread.
"""

import logging
import math
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from net import limits
from net.club import messages
from net.club.clock import ClubClock, describe_duration
from net.club.copies import Copies, furthest, observer, progress_of, read_copies
from net.club.games import ClubGame, ClubSeat, Games, Result
from net.club.ladder import Ladder
from net.club.members import Club
from net.club.messages import GameState, MyGame
from net.club.position import Position, position_of
from net.club.proxy import Proxy, exchange, key_for, repair
from net.club.rating_rules import places
from net.club.registration import games_put_away, is_local, read_new_game, seat_folders
from net.errors import RefusedError, TableError
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Leave
from net.protocol.wire.keys import Signed
from net.storage.files import wrap_os_errors, write_private
from net.storage.seat import SeatFolder

log = logging.getLogger(__name__)

Tell = Callable[[int, messages.Update], None]  # sends a message to the member with that number


class Referee:
    """Keeps the facts about games. A request that is refused raises RefusedError."""

    def __init__(self, club: Club, clock: ClubClock, tell: Tell) -> None:
        self._club = club
        self._clock = clock
        self._tell = tell
        self._games = Games(club)
        self._ladder = Ladder(club)
        self._tables: dict[int, set[str]] = {}  # by connected member: the games that they have open
        self._lists: dict[int, messages.MyGames] = {}  # by connected member: what they were told
        self._progress: dict[str, tuple[int, ...]] = {}  # by game: of the last position stored
        self._to_retry: set[str] = set()

    # ---- The club's own day

    def open(self) -> None:
        """Reconcile the database with the records, which may be ahead of it or behind it."""
        self._ladder.rebuild()
        for game in self._games.unfinished():
            if seat_folders(self._club, game.id) or self._games.result_path(game).exists():
                self._try_review(game.id)
            else:
                self._games.forget(game.id)
        for member in self._club.home_numbers():
            self._find_unknown_games(member)
        for game_id in games_put_away(self._club, known=self._games.ids()):
            self._try_review(game_id)

    def tick(self) -> None:
        """Save the clock, retry what failed, and update the times left. Call it every minute."""
        self._clock.save()
        for game_id in sorted(self._to_retry):
            self._try_review(game_id)
        self.update_lists()

    def update_lists(self) -> None:
        for member in self._tables:
            self._send_list(member)

    # ---- Members' comings and goings

    def arrive(self, member: int) -> None:
        self._tables[member] = set()
        self._find_unknown_games(member)
        self._send_list(member)

    def depart(self, member: int) -> None:
        self._lists.pop(member, None)
        for game_id in self._tables.pop(member, ()):
            self._try_review(game_id)

    def sit_down(self, member: int, game_id: str) -> None:
        """Get a member's seat ready, and stop acting for them in that game."""
        game = self._games.get(game_id)
        seat = game.seat_of(member) if game else None
        if game is None or seat is None:  # a lobby, or a game to watch
            self._tables[member].add(game_id)
            return
        self._tables[member].discard(game_id)
        catch_up = self._review(game, returning=seat)
        game = self._game(game_id)
        if game.result and game.result.note:
            self.saw_end(member, game_id)
            raise RefusedError(game.result.note)
        if game.result and not self._has_recorded_end(game):
            self.saw_end(member, game_id)
            raise RefusedError(f"The end of this game's record is lost. {_verdict(game)}")
        if not self._has_key(game, seat):
            if game.result:
                self.saw_end(member, game_id)
                raise RefusedError(f"Your key for this game is lost. {_verdict(game)}")
            raise RefusedError("Your key for this game is lost, so you cannot move in it.")
        self._tables[member].add(game_id)
        self._tell(member, catch_up)

    def stand_up(self, member: int, game_id: str) -> None:
        self._tables[member].discard(game_id)
        self._try_review(game_id)

    def saw_end(self, member: int, game_id: str) -> None:
        self._games.mark_end_seen(game_id, member)
        self._send_list(member)

    def moved(self, game_id: str, position: Position) -> None:
        """Take note of a position that a member at the table has saved."""
        game = self._games.get(game_id)
        if game is None or position.ended or position.has_unentered_leave:
            if not (game and game.result):
                self._try_review(game_id)
        elif not game.result and position.progress >= self._progress.get(game_id, ()):
            self._store_position(game, position)
            awaited = self._game(game_id).awaited
            if awaited and not awaited.playing and not self._is_at_table(game, awaited):
                self._try_review(game_id)  # they only keep bots, and can hand them on
            self._send_lists(game)

    # ---- Ending a game for someone

    def resign(self, member: int, game_id: str) -> None:
        """Concede for a member who asks for it from outside the game."""
        game, seat = self._reviewed_game(member, game_id)
        if seat.playing:
            self._concede_for(game, seat, "You have conceded this game.")

    def claim(self, member: int, game_id: str) -> None:
        """Concede for the member whom the game waits for, if their time is up."""
        game, seat = self._reviewed_game(member, game_id)
        loser = game.awaited
        if loser is None:
            raise RefusedError("This game is not waiting for anyone.")
        if loser == seat:
            raise RefusedError("The game is waiting for you, so there is nothing to claim.")
        seconds_left = self._seconds_left(game)
        if seconds_left > 0:
            refusal = f"You can claim when {loser.name}'s time is up: "
            refusal += f"{describe_duration(seconds_left)} to go."
            if not self._has_key(game, loser):
                refusal = f"{loser.name}'s files for this game are damaged. {refusal}"
            raise RefusedError(refusal)
        self._concede_for(game, loser, "Your time ran out, so the club has conceded for you.")

    def _reviewed_game(self, member: int, game_id: str) -> tuple[ClubGame, ClubSeat]:
        """Return a game that is still going on, as its records have it, and the member's seat."""
        game = self._games.get(game_id)
        if game is None or game.seat_of(member) is None:
            raise RefusedError("You have no seat in a game with other members here.")
        self._review(game)
        game = self._game(game_id)
        if game.result:
            raise RefusedError("This game has ended.")
        seat = game.seat_of(member)
        assert seat is not None
        return game, seat

    def _concede_for(self, game: ClubGame, seat: ClubSeat, explanation: str) -> None:
        if self._is_at_table(game, seat):
            self._stop_table(game, seat, explanation)
        self._review(game, conceding=seat)

    def _seconds_left(self, game: ClubGame) -> float:
        """Return the time until the awaited member's deadline. A removed member has none."""
        awaited = game.awaited
        if awaited and not (awaited.member and self._club.is_member(awaited.member)):
            return 0
        return max(0, game.waiting_since + game.seconds_per_move - self._clock.now())

    # ---- Finding games that have begun

    def _find_unknown_games(self, member: int) -> None:
        """Look in a member's home for a game whose start a kill kept us from hearing of."""
        for path in self._club.home_of(member).folders():
            folder = SeatFolder(Path(path))
            if not folder.done and not self._games.get(folder.game) and not is_local(folder):
                self._try_review(folder.game)

    def _register(self, game_id: str) -> ClubGame | None:
        game = read_new_game(self._club, game_id)
        if game is None:
            self._delete_if_never_begun(game_id)
            return None
        self._games.add(game)
        return game

    def _delete_if_never_begun(self, game_id: str) -> None:
        """Delete the folders, which hold only keys, of a game whose start was cut short."""
        if any(game_id in tables for tables in self._tables.values()):
            return
        folders = [SeatFolder(path) for path in seat_folders(self._club, game_id)]
        if not any(folder.record.exists() for folder in folders):
            for folder in folders:
                shutil.rmtree(folder.path, ignore_errors=True)

    # ---- Reviewing a game

    def _try_review(self, game_id: str) -> None:
        """Review a game, registering it first if it is new. A failure is left for `tick`."""
        try:
            game = self._games.get(game_id) or self._register(game_id)
            if game:
                self._review(game)
            self._to_retry.discard(game_id)
        except TableError as error:
            if game_id not in self._to_retry:
                log.warning("Game %s will be looked at again. %s", game_id, error)
            self._to_retry.add(game_id)

    def _review(
        self, game: ClubGame, returning: ClubSeat | None = None, conceding: ClubSeat | None = None
    ) -> messages.CatchUp:
        """Take the four steps in this module's docstring. Return what those at the table are told.

        `returning` is a seat whose member is about to open it, and `conceding` one to concede for.
        """
        copies = read_copies(self._record_paths(game), game.digest)
        notes: list[Signed] = []
        if copies and not (game.result and game.result.note):
            notes = self._sit_in(game, copies, returning, conceding)
        if not game.result:
            self._judge(game, copies, conceding)
        game = self._game(game.id)
        if game.result:
            self._put_away(game, copies)
        catch_up = messages.CatchUp(
            game=game.id,
            records=tuple(str(path) for path in copies),
            notes=tuple(notes),
            members=tuple(seat.member for seat in game.players if seat.member),
        )
        for seat in self._seats_at_table(game):
            assert seat.member is not None
            self._tell(seat.member, catch_up)
        self._send_lists(game)
        return catch_up

    def _record_paths(self, game: ClubGame) -> list[Path]:
        records = [self._games.folder_of(game, seat).record for seat in game.players]
        return [*records, self._games.result_path(game)]

    def _has_recorded_end(self, game: ClubGame) -> bool:
        """Tell whether any copy has the game's end. In a backup, all may be older than that."""
        copies = read_copies(self._record_paths(game), game.digest)
        return any(saved.record.state.winners for saved in copies.values())

    def _sit_in(
        self, game: ClubGame, copies: Copies, returning: ClubSeat | None, conceding: ClubSeat | None
    ) -> list[Signed]:
        """Act for the absent members, and update `copies`. Return the notes that they post."""
        absent = [
            seat
            for seat in game.players
            if not self._is_at_table(game, seat) and (not seat.seen_end or seat == returning)
        ]
        if returning is None and conceding is None and self._are_idle(game, absent, copies):
            return []
        with ExitStack() as stack:
            proxies = {}
            for seat in absent:
                folder = self._games.folder_of(game, seat)
                key = key_for(seat, folder)
                if key is not None:
                    repair(folder, key, furthest(copies).record.header, copies)
                    proxies[seat.number] = stack.enter_context(closing(Proxy(folder, key)))
            everyone = list(proxies.values())
            exchange(everyone, copies)
            if conceding and conceding.number in proxies:
                proxies[conceding.number].concede()
                exchange(everyone, copies)
            return [note for proxy in everyone for note in proxy.notes()]

    def _are_idle(self, game: ClubGame, seats: Sequence[ClubSeat], copies: Copies) -> bool:
        """Tell whether sitting in for these seats would plainly change nothing."""
        best = furthest(copies)
        someone_is_out = bool(best.record.fallen_at)
        if someone_is_out or any(saved.promises for saved in copies.values()):
            return False
        if best.record.state.winners and not game.result:
            return False
        records = (self._games.folder_of(game, seat).record for seat in seats)
        return all(
            path in copies and progress_of(copies[path]) == progress_of(best) for path in records
        )

    def _judge(self, game: ClubGame, copies: Copies, conceding: ClubSeat | None) -> None:
        """Store how an unfinished game stands, or its result."""
        at_table = self._seats_at_table(game)
        if not copies:
            if not at_table:  # or their process writes its record again, from memory
                self._end_without_record(game, None, "Every copy of this game's record is lost")
            return
        peer = observer(copies)
        position = position_of(peer)
        self._store_position(game, position)
        game = self._game(game.id)
        awaited = game.awaited
        if position.ended:
            # Of three players or more, one who is here may still be about to undo the last move.
            if position.settled or not at_table:
                self._enter_result(game, copies)
        elif conceding and not self._has_key(game, conceding):
            self._end_without_record(game, peer, _damaged(conceding), loser=conceding)
        elif awaited is None:
            self._end_without_record(game, peer, "Every member has left this game")
        elif sum(position.playing) < 2 and not self._has_key(game, awaited):
            self._end_without_record(game, peer, _damaged(awaited))

    def _store_position(self, game: ClubGame, position: Position) -> None:
        self._progress[game.id] = position.progress
        changed = [seat for seat in game.seats if seat.playing != position.playing[seat.number]]
        is_new_wait = position.wait_id != game.wait_id
        if not (changed or is_new_wait):
            return
        with self._club.database.transaction():
            for seat in changed:
                self._games.set_playing(game.id, seat.number, not seat.playing)
            if is_new_wait:
                now = self._clock.now()
                self._games.start_waiting(game.id, position.awaited_seat, position.wait_id, now)
            self._clock.save()

    def _enter_result(self, game: ClubGame, copies: Copies) -> None:
        path = self._games.result_path(game)
        source = max(copies, key=lambda path: progress_of(copies[path]))
        with wrap_os_errors("write", path):
            write_private(path, source.read_bytes())
        result = Result(places(copies[source].record), path.name, note="", ended_at=time.time())
        self._ladder.enter_result(game, result)

    def _end_without_record(
        self, game: ClubGame, peer: Peer | None, cause: str, loser: ClubSeat | None = None
    ) -> None:
        """End a game whose record can go no further. With no record at all, it does not count."""
        if peer is None:
            result = Result((), "", f"{cause}, so it does not count.", time.time())
        else:
            record = peer.record
            left_at = {player: leave.length for player, leave in peer.gossip.claims(Leave).items()}
            if loser:
                left_at[record.terms.keys.index(loser.public_key)] = record.length + 1
            order = places(record, left_at)
            note = f"{cause}, so the club has ended it. {_name_the_winners(game, order)}"
            result = Result(order, "", note, time.time())
        self._ladder.enter_result(game, result)
        for seat in self._seats_at_table(game):
            self._stop_table(game, seat, result.note)

    def _put_away(self, game: ClubGame, copies: Copies) -> None:
        """After a result: nobody is offered the game to resume, and the club's copy is whole."""
        assert game.result is not None
        self._progress.pop(game.id, None)
        for seat in game.players:
            self._games.folder_of(game, seat).mark_done()
        path = self._games.result_path(game)
        is_whole = path in copies and copies[path].record.state.winners
        if game.result.file and not is_whole:
            for source, saved in copies.items():
                if saved.record.state.winners:
                    with wrap_os_errors("write", path):
                        write_private(path, source.read_bytes())
                    return

    # ---- Who is at a table

    def _is_at_table(self, game: ClubGame, seat: ClubSeat) -> bool:
        return seat.member is not None and game.id in self._tables.get(seat.member, ())

    def _seats_at_table(self, game: ClubGame) -> list[ClubSeat]:
        return [seat for seat in game.players if self._is_at_table(game, seat)]

    def _stop_table(self, game: ClubGame, seat: ClubSeat, reason: str) -> None:
        assert seat.member is not None
        self._tables[seat.member].discard(game.id)
        self._tell(seat.member, messages.Stopped(game.id, reason))

    def _has_key(self, game: ClubGame, seat: ClubSeat) -> bool:
        if seat.member is None:  # its folder was lost, and its member removed, before we knew of it
            return False
        return key_for(seat, self._games.folder_of(game, seat)) is not None

    def _game(self, game_id: str) -> ClubGame:
        game = self._games.get(game_id)
        assert game is not None
        return game

    # ---- Each member's list of games

    def _send_lists(self, game: ClubGame) -> None:
        for seat in game.players:
            if seat.member in self._tables:
                self._send_list(seat.member)

    def _send_list(self, member: int) -> None:
        described = (self._describe(game, member) for game in self._games.open_for(member))
        games = sorted(filter(None, described), key=lambda game: game.state.value)
        message = messages.MyGames(tuple(games[: limits.MAX_LIST_ITEMS]))
        if message != self._lists.get(member):
            self._lists[member] = message
            self._tell(member, message)

    def _describe(self, game: ClubGame, member: int) -> MyGame | None:
        """Return a game's row in a member's hall; None while it goes on without them."""
        seat = game.seat_of(member)
        assert seat is not None
        awaited = game.awaited
        seconds_left = self._seconds_left(game) if awaited else 0
        if game.result:
            state = GameState.ENDED
        elif awaited == seat:
            state = GameState.YOUR_MOVE
        elif awaited and seconds_left <= 0:
            state = GameState.CLAIMABLE
        elif seat.playing:
            state = GameState.WAITING
        else:
            return None
        return MyGame(
            game=game.id,
            folder=str(self._games.folder_of(game, seat).path),
            rivals=tuple(other.name for other in game.seats if other.public_key and other != seat),
            state=state,
            awaited=awaited.name if awaited else "",
            minutes_left=math.ceil(seconds_left / 60),
        )


def _damaged(seat: ClubSeat) -> str:
    return f"{seat.name}'s files for this game are damaged"


def _verdict(game: ClubGame) -> str:
    assert game.result is not None
    return _name_the_winners(game, game.result.places)


def _name_the_winners(game: ClubGame, order: Sequence[int]) -> str:
    names = [seat.name for seat in game.seats if order[seat.number] == 0]
    if len(names) == 1:
        return f"{names[0]} wins."
    return f"{' and '.join(names)} draw."
