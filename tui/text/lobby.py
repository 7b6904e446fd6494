"""Finding a table and waiting at it, in words."""

import sys

from anthill.options import HOUSE_RULES, Options
from net.session import Address, Listing, LobbyStatus, Rules, TableStatus, Wins
from net.text import printable
from tui.text import words

NO_GATEWAY = "Guests over SSH need pseudo-terminals, which Windows lacks."
GUEST_NOT_NEARBY = (
    "This table takes new guests only from the host's own network. Ask the host to set a password."
)
NO_TABLES = (
    "No table is announced here. Has someone run `anthill host`? Guest Wi-Fi, VPNs and firewalls "
    "often block the announcements: then use the `anthill join ADDRESS` that the host's lobby "
    "shows. `anthill doctor` checks this machine."
)
FIXED_SEED = "The host fixed the seed, and so may know the dice."

WHAT_IT_IS_LIKE = {
    "classic": "as published: last alive wins",
    "quick": "a race for ground, on any yard",
    "fair": "an even yard; best to learn on",
    "blitz": "attacks sweep down whole lines",
}
TRY_BLITZ = "Next, try the blitz preset: it is shorter, and big attacks sweep down a line."

# Median rounds and turns of a classic game, by players; docs/bots.md has the runs.
CLASSIC_LENGTH = {2: (70, 140), 3: (258, 736), 4: (422, 1386)}
SECONDS_A_TURN = 15  # a guess


def describe_table(listing: Listing) -> str:
    info = listing.info
    state = "started" if info.started else f"{info.taken} of {info.seats} seats taken"
    if info.password:
        state += ", password"
    return f"{info.game}  {info.host}'s table, {state}  {listing.address}"


def _likely(options: Options, seats: int) -> tuple[int, float]:
    """Rounds and minutes."""
    players = max(2, seats)
    rounds, turns = CLASSIC_LENGTH[players]
    if options.rounds and options.rounds < rounds:
        rounds, turns = options.rounds, min(turns, options.rounds * players)
    return rounds, turns * SECONDS_A_TURN / 60


def likely_minutes(options: Options, seats: int) -> float:
    return _likely(options, seats)[1]


def likely_length(extras: Options, preset: str, seats: int) -> str:
    rounds, minutes = _likely(extras.with_preset(preset, max(2, seats)), seats)
    time = f"{max(1, round(minutes))} min" if minutes < 90 else f"{round(minutes / 60)} hours"
    return f"about {words.count(rounds, 'round')}, {time}"


def score_line(wins: Wins) -> str:
    ranked = sorted(wins, key=lambda pair: -pair[1])
    return f"Wins tonight: {', '.join(f'{name} {count}' for name, count in ranked)}."


def options_line(options: Options) -> str:
    on = [gloss for name, gloss in HOUSE_RULES.items() if getattr(options, name)]
    limit = (
        f"most squares after round {options.rounds} wins" if options.rounds else "last alive wins"
    )
    return words.sentence("; ".join([limit, *on]))


def table_notices(rules: Rules) -> list[str]:
    """What every player should know before the first turn."""
    lines = []
    if rules.seed_is_fixed:
        lines.append(FIXED_SEED)
    if rules.timer:
        lines.append(f"{rules.timer:g} seconds for each decision.")
    if rules.has_password:
        lines.append("The table has a password.")
    if rules.rating_note:
        lines.append(rules.rating_note)
    return lines


def join_command(lobby: LobbyStatus, at: Address) -> str:
    address = str(at)
    if "[" in address:  # shells read brackets as a pattern
        address = repr(address)
    flag = " --password" if lobby.rules and lobby.rules.has_password else ""
    return f"anthill join {address}{flag}"


def invitations(status: TableStatus) -> list[tuple[str, str]]:
    """How others get in: each a label and what to type, or else a plain sentence."""
    lobby, network, found = status.lobby, status.network, []
    if network is None or network.address is None:
        return []
    if not network.on_lan:
        return [("", "Other members see this table in the hall.")] if lobby else []
    if lobby:
        if network.mdns_trouble:
            found.append(("", f"{network.mdns_trouble}, so this table is not listed."))
        else:
            found.append(("Friends type:   ", "anthill join"))
        found.append(("or, by address: ", join_command(lobby, network.address)))
    if guests := network.guests:
        found.append(
            ("Guests type:    ", f"ssh -p {guests.port} NAME@{printable(network.address.host)}")
        )
        found.append(("and should see: ", guests.fingerprint))
        if network.runs_gateway:
            found.append(("", _who_can_be_a_guest(status.has_password, network.open_to_all)))
    if found and "%" in network.address.host:
        found.append(("", "After the %, each friend puts the name of their own interface."))
    return found


def _who_can_be_a_guest(has_password: bool, open_to_all: bool) -> str:
    if has_password:
        return "Guests need the password, and can come from anywhere."
    if open_to_all:
        return "Anyone who can reach this port can be a guest."
    return "New guests: this network only. Behind a tunnel or proxy, set a password."


def lost_gateway(status: TableStatus) -> str:
    had_one = status.network and status.network.earlier_ssh_port
    lost = had_one and sys.platform == "win32"
    return f"This game resumes with no gateway. {NO_GATEWAY}" if lost else ""


def seat_notes(lobby: LobbyStatus, number: int) -> str:
    seat = lobby.seats[number]
    notes = {
        "you": seat.mine,
        "host": seat.is_host,
        "not here yet": seat.absent,
        f"{seat.bot} bot": seat.bot,
        "smallest, so goes first": seat.goes_first,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def lobby_prompt(lobby: LobbyStatus, local: bool) -> str:
    if lobby.link_lost:
        return "The link to the host is lost. Dialling again..."
    if lobby.rules is None and lobby.record_lost:
        return (
            "Your record is gone. Waiting for another player of this game to resume, and send it."
        )
    if lobby.rules is None:
        return "Looking for the table..."
    if not lobby.hosting:
        host = next((seat.name for seat in lobby.seats if seat.is_host), "the host")
        return f"Waiting for {host} to start the game."
    if absent := [seat.name for seat in lobby.seats if seat.absent]:
        return f"Waiting for {words.listed(absent)} to come to the rematch."
    if lobby.starting:
        return "Starting..."
    if len(lobby.seats) < 2:
        return "Add a rival." if local else "Wait for friends, or add a bot."
    more = "" if lobby.full or local else ", or wait for more"
    return f"Start with {len(lobby.seats)} colonies{more}?"
