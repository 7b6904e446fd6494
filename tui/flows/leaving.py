"""The ways out of a game, and which of them are open."""

from collections.abc import Callable

from anthill.actions import Ask, Call
from net.session.table import Table
from tui.flows.joining import Next
from tui.text import status

LATER = "Come back later: the game is saved, and waits for you"
TO_BOT = "Hand my seat to a bot, for good"
CONCEDE = "Concede: take my ants off the board"
CALL = "Propose that we all stop now, and score the game"
STAY = "Keep playing"
WHY_NOT = {
    TO_BOT: "That needs another player here, to run the bot.",
    CONCEDE: "You have no colony to concede.",
    CALL: "You may propose that once a turn, in your Worker phase.",
}


def ways(table: Table, seat: int) -> dict[str, Callable[[], Next | None]]:
    """Empty if the player has nothing at stake, and may simply go."""
    peer = table.peer
    if peer is None or not peer.seated or peer.record.state.winners:
        return {}
    state, mine = peer.record.state, seat in peer.record.seats_of(peer.me)
    if mine and not state.colonies[seat].alive:
        return {}

    def hand_over() -> Next:
        table.hand_to_bot()
        return Next.QUIT

    found: dict[str, Callable[[], Next | None]] = {LATER: lambda: Next.QUIT}
    if table.has_heir and not peer.wary:
        found[TO_BOT] = hand_over
    if mine and not peer.wary:
        found[CONCEDE] = lambda: table.concede(seat)
    if table.deciding == seat and state.ask is Ask.WORK and not state.called:
        found[CALL] = lambda: table.play(Call())
    return found | {STAY: lambda: None}


def may_copy(table: Table) -> bool:
    """When the game cannot go on, and those who are here cannot safely agree to a stand-in."""
    peer = table.peer
    if not (peer and peer.seated and status.stuck(peer)) or table.habits.guest:
        return False
    return peer.wary or not peer.vote_can_carry


def may_rematch(table: Table) -> bool:
    """A watcher or a guest may follow the players to their next game, but not open it."""
    peer = table.peer
    return bool(peer and (status.rematch_host(peer) or not (peer.me is None or table.habits.guest)))
