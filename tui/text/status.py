"""What the table is doing, in words."""

from anthill.actions import Ask
from anthill.events import Ended
from anthill.options import Options
from net.protocol.lobby.host import GuestLobby, HostLobby
from net.protocol.lockstep.peer import Peer
from net.protocol.record.chain import Record
from net.protocol.record.header import Plan
from net.protocol.record.notes import Leave, Rematch
from net.session.table import Table
from net.text import printable, same_name
from tui.cli.arguments import OPTION_HELP
from tui.text import words

_DOING = {
    Ask.WORK: "look over their cards",
    Ask.TRADE: "answer a trade",
    Ask.CALL: "say whether to stop and score",
    Ask.FIGHT: "attack or hold",
    Ask.DEFEND: "defend",
    Ask.PRESS: "press the attack",
    Ask.MOVE_IN: "move in",
    Ask.NEST: "hatch",
}

# Median rounds and turns of a classic game, by players; docs/bots.md has the runs.
CLASSIC_LENGTH = {2: (70, 140), 3: (258, 736), 4: (422, 1386)}
SECONDS_A_TURN = 15  # a guess


def likely_length(plan: Plan, preset: str) -> str:
    players = max(2, len(plan.seats))
    rounds, turns = CLASSIC_LENGTH[players]
    if (limit := plan.extras.with_preset(preset, players).rounds) and limit < rounds:
        rounds, turns = limit, min(turns, limit * players)
    minutes = turns * SECONDS_A_TURN / 60
    time = f"{max(1, round(minutes))} min" if minutes < 90 else f"{round(minutes / 60)} hours"
    return f"about {words.count(rounds, 'round')}, {time}"


def options_line(options: Options) -> str:
    on = [gloss for name, gloss in OPTION_HELP.items() if getattr(options, name)]
    limit = (
        f"most squares after round {options.rounds} wins" if options.rounds else "last alive wins"
    )
    return "; ".join([limit, *on]).capitalize() + "."


def small_print(plan: Plan) -> list[str]:
    """What every player should know before the first turn."""
    return [
        text
        for text, applies in (
            ("The host fixed the seed, and so may know the dice.", plan.seed),
            (f"{plan.timer or 0:g} seconds for each decision.", plan.timer),
            ("The table has a password.", plan.lock),
        )
        if applies
    ]


def join_command(table: Table) -> str:
    lobby = table.lobby
    addresses = table.node.listening if isinstance(lobby, HostLobby) else table.node.leads
    locked = isinstance(lobby, HostLobby | GuestLobby) and lobby.plan and lobby.plan.lock
    address = str(addresses[0]) if addresses else ""
    # Shells read brackets as a pattern.
    return f"anthill join {repr(address) if '[' in address else address}" + " --password" * bool(
        locked
    )


def invitations(table: Table) -> list[tuple[str, str]]:
    """How others get in: each a label and what to type, or else a plain sentence."""
    found = [("Friends type:   ", "anthill join"), ("or, by address: ", join_command(table))]
    if table.mdns_trouble:
        found[0] = ("", f"{table.mdns_trouble}, so this table is not listed.")
    return found + table.invitations


def seat_notes(table: Table, plan: Plan, number: int) -> str:
    seat = plan.seats[number]
    notes = {
        "you": seat.key == table.node.key.public,
        "host": number == 0,
        f"{printable(seat.bot)} bot": seat.bot,
        "smallest, so goes first": same_name(seat.name, plan.first),
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def in_lobby(lobby: HostLobby | GuestLobby) -> str:
    if isinstance(lobby, GuestLobby):
        if lobby.trouble or lobby.plan is None:
            return lobby.trouble or "Looking for the table..."
        return f"Waiting for {lobby.plan.names[0]} to start the game."
    if lobby.starting:
        return "Starting..."
    if len(lobby.plan.seats) < 2:
        return "Wait for friends, or add a bot."
    return (
        f"Start with {len(lobby.plan.seats)} colonies{'' if lobby.full else ', or wait for more'}?"
    )


def verdict(record: Record) -> str:
    ended = next(event for event in reversed(record.events) if isinstance(event, Ended))
    return words.result(ended, record.plan.names)


def opening_lines(table: Table, plan: Plan) -> list[str]:
    """For the top of a game's log."""
    ways_in = table.invitations if table.returning else []
    return [*small_print(plan), *(f"{label.strip()} {text}" for label, text in ways_in)]


def rematch_host(peer: Peer) -> str:
    offers = peer.board.claims(Rematch)
    return peer.record.name_of(min(offers)) if offers else ""


def standing(peer: Peer, seat: int) -> str:
    """`away`, `bot` and so on; empty for a player who is here and playing."""
    owner, keepers = peer.record.keepers.owners[seat], peer.keepers
    if not peer.record.state.colonies[seat].alive:
        return "out"
    if owner is None:
        return "bot"
    if owner not in keepers.line or owner in peer.board.claims(Leave):
        return "left" if owner in keepers.conceding else "bot plays"
    if owner in keepers.absent:
        return "stand-in"
    return "away" if owner in peer.presence.away else ""


def agreement(peer: Peer) -> tuple[int, int]:
    """How many players' hashes match ours, of how many. One move's lag still counts."""
    players, length = set(peer.keepers.line), peer.record.length
    agreeing = sum(1 for player in peer.others_here if peer.agreed.get(player, -2) >= length - 1)
    return agreeing + (peer.me in players), len(players)


def stuck(peer: Peer) -> bool:
    """Whether the game waits for someone who is not here."""
    if peer.record.state.winners:
        return False
    lost = peer.wary and peer.presence.away
    return bool(peer.awaited is None or peer.awaited in peer.presence.away or lost)


def waiting(peer: Peer) -> str:
    record, awaited = peer.record, peer.awaited
    state, names = record.state, peer.plan.names
    if state.ask is None:
        return "The game is over, once another player has its last move."
    if peer.wary:
        return "Looking for the others, to catch up with them first."
    if awaited is None:
        return "Every player has left this game."
    what = f"{names[state.asked]} to {_DOING[state.ask]}"
    if awaited not in peer.presence.away:
        return f"Waiting for {what}."
    text = f"{record.name_of(awaited)} is away; redialling. Waiting for {what}."
    if votes := peer.votes:
        agreed = f"{len(votes)} of {len(peer.keepers.voters(awaited))}"
        text = f"{record.name_of(awaited)} is away. {agreed} agree that a bot stands in."
    return text


class Comings:
    """Turns changes of standing into sentences."""

    _SENTENCES = {  # noqa: RUF012
        "away": "{} is away",
        "stand-in": "A bot stands in for {}",
        "left": "{} has left, and concedes",
        "bot plays": "{} has left for good, and a bot plays on",
        "": "{} is back",
    }

    def __init__(self) -> None:
        self._last: dict[int, str] = {}

    def news(self, peer: Peer) -> list[tuple[int, str]]:
        told = []
        for seat, name in enumerate(peer.plan.names):
            now = standing(peer, seat)
            if now != self._last.get(seat, "") and now in self._SENTENCES:
                told.append((seat, self._SENTENCES[now].format(name)))
            self._last[seat] = now
        return [] if peer.record.state.winners else told
