"""How a game ended for the player who kept its record. That can be long before it ends for all."""

from anthill.events import Eliminated
from net.outcome import Outcome
from net.protocol.record.file_format import Saved
from net.protocol.record.notes import Leave, open_note


def outcomes(saved: Saved) -> list[Outcome]:
    """For each of the owner's seats."""
    record = saved.record
    notes = (open_note(signed, record.terms.keys, record.digest) for signed in saved.promises)
    claims = (note.claim for note in notes if note.player == saved.player)
    leave = next((claim for claim in claims if isinstance(claim, Leave)), None)
    # A player who is out also leaves, so only what came before the leaving is theirs.
    stayed = min(leave.length, record.length) if leave else record.length
    events = record.events[: record.event_counts[stayed]]
    out = {event.seat: event.conceded for event in events if isinstance(event, Eliminated)}
    winners = record.state.winners or ()

    def outcome(seat: int) -> Outcome:
        if leave and not leave.concede and seat not in out:
            return Outcome.LEFT
        if seat in winners:
            return Outcome.WON if len(winners) == 1 else Outcome.DRAWN
        if seat in out:
            return Outcome.CONCEDED if out[seat] else Outcome.LOST
        if leave:
            return Outcome.CONCEDED
        return Outcome.LOST if winners else Outcome.PLAYING

    return [outcome(seat) for seat in record.seats_of(saved.player)]
