"""The rules for which player may write the next entry of a game's record (its move log).

The engine asks one seat at a time, and each seat has one *keeper*, the player who writes for it.
That is its owner, unless the owner has left or was voted absent. Such a seat, like a bot's, is kept
by the first player who is not absent in the *succession*, an ordered list of the remaining players.
So only one player may write each entry, and no peer has to lead.

Keepers change when an entry quotes *notes*, which are statements that players sign outside the
record. A *takeover* is an entry that quotes the votes to treat a player as absent.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Call, Concede, Offer, Pass
from net.errors import ProtocolError
from net.protocol.record.notes import Back, Leave, Note, Vote

# With only one voter, two players who lost their connection could each take over from the other.
_MIN_VOTERS = 2


class Authorisation(NamedTuple):
    """Who may write a given entry next, and how that entry changes the keepers."""

    writer: int | None  # None if every player has left
    keepers_after: "Keepers"
    ousted: int | None = None  # the player whose seats it takes over, if it is a takeover


@dataclass(frozen=True, slots=True)
class Keepers:
    """Who keeps each seat at one point in a record. It is immutable: a change makes a new one."""

    owners: tuple[int | None, ...]  # each seat's player; None for a bot
    succession: tuple[int, ...]  # the players who have not left, in the order that they keep bots
    # For each player who was voted absent, the index of the entry that took over their seats.
    absent: dict[int, int] = field(default_factory=dict)
    conceding: frozenset[int] = frozenset()  # players whose `Leave` note concedes

    def has_left(self, player: int) -> bool:
        """Tell whether the record holds this player's `Leave` note."""
        return player not in self.succession

    def keeper(self, seat: int) -> int | None:
        """Return the player who writes for this seat, or None if every player has left."""
        owner = self.owners[seat]
        if owner in self.succession and owner not in self.absent:
            return owner
        for player in self.succession:
            if player not in self.absent:
                return player
        if self.succession:  # all of them are absent
            return self.succession[0]
        return None

    def voters(self, absent: int | None) -> set[int]:
        """Return the players who must vote to take over from `absent`; empty if they are too few.

        Everyone else must vote, so that a move which anyone has seen is never undone.
        """
        others = set(self.succession) - {absent}
        if len(others) < _MIN_VOTERS:
            return set()
        return others

    def without(self, notes: Sequence[Note], index: int) -> "Keepers":
        """Return the keepers without the players whose `Leave` notes are among `notes`.

        `index` is that of the entry which would quote the notes.
        """
        keepers = self
        for note in notes:
            if isinstance(note.claim, Leave):
                keepers = keepers._after_leave(note.player, note.claim, index)
        return keepers

    def hand_over(self, notes: Sequence[Note], seat: int, index: int, head: bytes) -> Authorisation:
        """Check a `Handover` of these notes. This is the rule that makes a takeover valid.

        `seat` is the seat that the engine is asking. `index` is the new entry's index, and `head`
        is the digest of the entry before it. Raises ProtocolError if the notes are not valid.
        """
        if not notes or not all(isinstance(note.claim, Leave | Vote | Back) for note in notes):
            raise ProtocolError("a handover holds the wrong notes")
        keepers = self.without(notes, index)
        ousted = None
        votes = [note for note in notes if isinstance(note.claim, Vote)]
        if votes:
            ousted = keepers.keeper(seat)
            if ousted is None or not keepers._is_voted_out(ousted, votes, head):
                raise ProtocolError("a takeover lacks the votes that it needs")
            keepers = keepers._after_takeover(ousted, index)
        # The writer is decided before the `Back` notes count. A returning player must be handed
        # the seat by its keeper, or both could write at this index.
        writer = keepers.keeper(seat)
        for note in notes:
            if isinstance(note.claim, Back):
                keepers = keepers._after_return(note.player, note.claim)
        return Authorisation(writer, keepers, ousted)

    def concede(self, note: Note, seat: int, index: int) -> Authorisation:
        """Check a `Concession` of this note, to be written at `index` while `seat` is asked."""
        leave = note.claim
        if not isinstance(leave, Leave) or not leave.concede:
            raise ProtocolError("a concession holds the wrong note")
        if note.player in self.conceding:  # a `Handover` has brought the note in already
            return Authorisation(self.keeper(seat), self)
        # A conceder who keeps the asked seat writes their own concession, as their last entry.
        is_own = note.player == self.keeper(seat) and leave.length == index + 1
        keepers = self.without([note], index + 1 if is_own else index)
        if not keepers.succession:  # the last player stays, to keep the bots
            return Authorisation(note.player, replace(keepers, succession=self.succession))
        if is_own:
            return Authorisation(note.player, keepers)
        return Authorisation(keepers.keeper(seat), keepers)

    def allowed(self, seat: int, ask: Ask | None, action: Action) -> Action:
        """Return a bot's chosen action, or a pass in place of an `Accept` that is forbidden."""
        if isinstance(action, Accept) and self.forbids(seat, ask, action):
            return Pass()
        return action

    def forbids(self, seat: int, ask: Ask | None, action: Action) -> bool:
        """Tell whether the seat's keeper is barred from this action because the seat is not theirs.

        A bot that plays for an absent player never concedes, calls the game or gives cards away. A
        bot whose seat's owner has left for good may do anything but concede.
        """
        owner = self.owners[seat]
        if owner in self.conceding:  # up to record format 3, such a seat conceded when next asked
            return not isinstance(action, Concede)
        if owner is None or owner == self.keeper(seat):
            return False
        if owner not in self.succession:  # the owner has left
            return isinstance(action, Concede)
        if isinstance(action, Accept):
            return ask is Ask.CALL or action.card is not None
        return isinstance(action, Concede | Call | Offer)

    def _is_voted_out(self, player: int, votes: Sequence[Note], head: bytes) -> bool:
        """Tell whether all the voters, and only they, voted this player absent at this head."""
        agreed = {note.player for note in votes if note.claim == Vote(head, player)}
        return bool(agreed) and agreed == self.voters(player)

    def _after_leave(self, player: int, leave: Leave, index: int) -> "Keepers":
        if player not in self.succession or leave.length > index:
            raise ProtocolError("a player's leaving is entered twice, or too early")
        conceding = self.conceding
        if leave.concede:
            conceding = conceding | {player}
        return replace(self, succession=self._succession_without(player), conceding=conceding)

    def _after_takeover(self, ousted: int, index: int) -> "Keepers":
        """Mark a player as absent, and move them to the end of the succession."""
        succession = (*self._succession_without(ousted), ousted)
        return replace(self, succession=succession, absent=self.absent | {ousted: index})

    def _after_return(self, player: int, back: Back) -> "Keepers":
        if self.absent.get(player) != back.takeover:
            raise ProtocolError("a player returns who was not away")
        absent = dict(self.absent)
        del absent[player]
        return replace(self, absent=absent)

    def _succession_without(self, player: int) -> tuple[int, ...]:
        return tuple(other for other in self.succession if other != player)
