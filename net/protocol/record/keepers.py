"""Who may write the next entry.

The engine asks one seat at a time, and each seat has one *keeper*: its owner, or else the first
player in line. So every index of the record has one rightful writer, and nobody has to lead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from anthill.actions import Accept, Action, Ask, Call, Concede, Offer, Pass
from net.errors import RefusedError
from net.protocol.record.notes import Back, Leave, Note, Vote


@dataclass(frozen=True, slots=True)
class Keepers:
    owners: tuple[int | None, ...]  # each seat's player; None for a bot
    line: tuple[int, ...]  # the players who have not left
    absent: dict[int, int] = field(default_factory=dict)  # stood in for, since this index
    conceding: frozenset[int] = frozenset()

    def keeper(self, seat: int) -> int | None:
        owner = self.owners[seat]
        if owner in self.line and owner not in self.absent:
            return owner
        return min(self.line, key=self.absent.__contains__, default=None)

    def voters(self, absent: int | None) -> set[int]:
        """Whose votes a takeover needs; nobody's, if it would be unsafe.

        Everyone else must sign, so a move that anyone has seen is never undone. They must be
        two at least, or both ends of a cut link could each take over from the other.
        """
        others = set(self.line) - {absent}
        return others if len(others) >= 2 else set()

    def without(self, notes: Sequence[Note], index: int) -> "Keepers":
        """After the `Leave` notes among these."""
        keepers = self
        for note in notes:
            if isinstance(note.claim, Leave):
                if note.player not in keepers.line or note.claim.length > index:
                    raise RefusedError("a player's leaving is entered twice, or too early")
                keepers = replace(
                    keepers,
                    line=tuple(player for player in keepers.line if player != note.player),
                    conceding=keepers.conceding | ({note.player} if note.claim.concede else set()),
                )
        return keepers

    def hand_over(
        self, notes: Sequence[Note], seat: int, index: int, head: bytes
    ) -> tuple[int | None, int | None, "Keepers"]:
        """Who may enter these notes, whom they take over from, and the keepers afterwards."""
        if not notes or not all(isinstance(note.claim, Leave | Vote | Back) for note in notes):
            raise RefusedError("a handover holds the wrong notes")
        keepers, ousted = self.without(notes, index), None
        if votes := [note for note in notes if isinstance(note.claim, Vote)]:
            ousted = keepers.keeper(seat)
            agreed = {note.player for note in votes if note.claim == Vote(head, ousted or 0)}
            if ousted is None or not agreed or agreed != keepers.voters(ousted):
                raise RefusedError("a takeover lacks the votes that it needs")
            keepers = replace(
                keepers,
                line=(*(player for player in keepers.line if player != ousted), ousted),
                absent=keepers.absent | {ousted: index},
            )
        writer = keepers.keeper(seat)  # before anyone returns: they cannot write themselves in
        for note in notes:
            if isinstance(note.claim, Back):
                if keepers.absent.get(note.player) != note.claim.takeover:
                    raise RefusedError("a player returns who was not away")
                absent = {p: since for p, since in keepers.absent.items() if p != note.player}
                keepers = replace(keepers, absent=absent)
        return writer, ousted, keepers

    def allowed(self, seat: int, ask: Ask | None, action: Action) -> Action:
        """A bot's choice, or the nearest that the seat's keeper may make."""
        if self.owners[seat] in self.conceding:
            return Concede()
        return Pass() if isinstance(action, Accept) and self.forbids(seat, ask, action) else action

    def forbids(self, seat: int, ask: Ask | None, action: Action) -> bool:
        """A stand-in never concedes, calls the game or gives cards away."""
        owner = self.owners[seat]
        if owner in self.conceding:
            return not isinstance(action, Concede)
        if owner is None or owner == self.keeper(seat):
            return False
        if owner not in self.line:
            return isinstance(action, Concede)
        if isinstance(action, Accept):
            return ask is Ask.CALL or action.card is not None
        return isinstance(action, Concede | Call | Offer)
