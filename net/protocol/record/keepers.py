"""Who may write the next entry.

The engine asks one seat at a time, and each seat has one *keeper*: its owner, unless they have
left or were voted absent; otherwise the first player in the *succession* who is not absent. So only
one player may write each entry, and nobody has to lead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from anthill.actions import Accept, Action, Ask, Call, Concede, Offer, Pass
from net.errors import ProtocolError
from net.protocol.record.notes import Back, Leave, Note, Vote


@dataclass(frozen=True, slots=True)
class Keepers:
    owners: tuple[int | None, ...]  # each seat's player; None for a bot
    succession: tuple[int, ...]  # the players who have not left, in the order that they keep bots
    absent: dict[int, int] = field(default_factory=dict)  # player: the index of the takeover
    conceding: frozenset[int] = frozenset()  # players whose `Leave` note concedes

    def keeper(self, seat: int) -> int | None:
        owner = self.owners[seat]
        if owner in self.succession and owner not in self.absent:
            return owner
        # The first who is not absent; or, if all are, the first.
        return min(self.succession, key=self.absent.__contains__, default=None)

    def voters(self, absent: int | None) -> set[int]:
        """Whose votes a takeover needs; nobody's, if it would be unsafe.

        Everyone else must sign, so a move that anyone has seen is never undone. They must be
        two at least, or both ends of a cut link could each take over from the other.
        """
        others = set(self.succession) - {absent}
        return others if len(others) >= 2 else set()

    def without(self, notes: Sequence[Note], index: int) -> "Keepers":
        """After the `Leave` notes among these."""
        keepers = self
        for note in notes:
            if isinstance(note.claim, Leave):
                if note.player not in keepers.succession or note.claim.length > index:
                    raise ProtocolError("a player's leaving is entered twice, or too early")
                keepers = replace(
                    keepers,
                    succession=tuple(
                        player for player in keepers.succession if player != note.player
                    ),
                    conceding=keepers.conceding | ({note.player} if note.claim.concede else set()),
                )
        return keepers

    def hand_over(
        self, notes: Sequence[Note], seat: int, index: int, head: bytes
    ) -> tuple[int | None, int | None, "Keepers"]:
        """Check a `Handover` of these notes. This is the rule that makes a takeover valid.

        Returns who may write it, whose seats it takes over (if anyone's), and the keepers after.
        """
        if not notes or not all(isinstance(note.claim, Leave | Vote | Back) for note in notes):
            raise ProtocolError("a handover holds the wrong notes")
        keepers, ousted = self.without(notes, index), None
        if votes := [note for note in notes if isinstance(note.claim, Vote)]:
            ousted = keepers.keeper(seat)
            agreed = {note.player for note in votes if note.claim == Vote(head, ousted or 0)}
            if ousted is None or not agreed or agreed != keepers.voters(ousted):
                raise ProtocolError("a takeover lacks the votes that it needs")
            keepers = replace(
                keepers,
                succession=(*(player for player in keepers.succession if player != ousted), ousted),
                absent=keepers.absent | {ousted: index},
            )
        # Settled before the `Back` notes: a returning player must be handed the seat by its
        # keeper, or both could write at this index.
        writer = keepers.keeper(seat)
        for note in notes:
            if isinstance(note.claim, Back):
                if keepers.absent.get(note.player) != note.claim.takeover:
                    raise ProtocolError("a player returns who was not away")
                absent = {p: since for p, since in keepers.absent.items() if p != note.player}
                keepers = replace(keepers, absent=absent)
        return writer, ousted, keepers

    def concede(self, note: Note, seat: int, index: int) -> tuple[int | None, "Keepers"]:
        """Check a `Concession` of this note. Return who may write it, and the keepers after it."""
        leave = note.claim
        if not isinstance(leave, Leave) or not leave.concede:
            raise ProtocolError("a concession holds the wrong note")
        if note.player in self.conceding:  # a `Handover` has brought the note in already
            return self.keeper(seat), self
        # An awaited player writes their own concession, as the last entry that they sign.
        is_own = note.player == self.keeper(seat) and leave.length == index + 1
        keepers = self.without([note], index + 1 if is_own else index)
        if not keepers.succession:  # the last player stays, to keep the bots
            return note.player, replace(keepers, succession=self.succession)
        if is_own:
            return note.player, keepers
        return keepers.keeper(seat), keepers

    def allowed(self, seat: int, ask: Ask | None, action: Action) -> Action:
        """A bot's choice, or the nearest that the seat's keeper may make."""
        return Pass() if isinstance(action, Accept) and self.forbids(seat, ask, action) else action

    def forbids(self, seat: int, ask: Ask | None, action: Action) -> bool:
        """A stand-in never concedes, calls the game or gives cards away."""
        owner = self.owners[seat]
        if owner in self.conceding:  # before format 4, such a seat conceded when next asked
            return not isinstance(action, Concede)
        if owner is None or owner == self.keeper(seat):
            return False
        if owner not in self.succession:
            return isinstance(action, Concede)
        if isinstance(action, Accept):
            return ask is Ask.CALL or action.card is not None
        return isinstance(action, Concede | Call | Offer)
