"""Text for finding a table, and for its lobby: the rules, the seats, and how to join."""

import sys
from dataclasses import replace
from operator import itemgetter

from anthill.options import HOUSE_RULES, Options
from net.session import Address, Listing, LobbyStatus, Rules, TableStatus, Wins
from net.text import make_printable
from tui.text import words

NO_GATEWAY = "Windows cannot host guests over SSH, because it has no pseudo-terminals."
NO_TABLES = (
    "No table was found. Has someone run `anthill host`? Guest Wi-Fi, VPNs and firewalls often "
    "hide tables. If so, type the `anthill join ADDRESS` that the host's lobby "
    "shows. `anthill doctor` checks this machine."
)
FIXED_SEED = "The host used --seed, and so may know every roll and card in advance."

# A few words on each preset.
PRESET_SUMMARIES = {
    "classic": "as published: last alive wins",
    "quick": "a race for squares, on any yard",
    "fair": "a longer race, on an even yard",
    "blitz": "short, with sweeping attacks",
    "duel": "for two, who start face to face",
}
# This preset is not offered unless a flag or the last table chose it, since `fair` improves on it.
SELDOM_PLAYED_PRESET = "quick"

# Maps the number of players to the median rounds and turns of a classic game. The measurements
# are in docs/bots.md.
CLASSIC_LENGTH = {2: (70, 140), 3: (258, 736), 4: (422, 1386)}
SECONDS_PER_TURN = 15  # a guess


def describe_table(listing: Listing) -> str:
    """Describe a table that was found on the network, in one line."""
    info = listing.info
    state = "started"
    if not info.started:
        state = f"{info.taken} of {info.seats} seats taken"
    if info.password:
        state += ", password"
    return f"{info.game}  {info.host}'s table, {state}  {listing.address}"


def _estimate_length(options: Options, seats: int) -> tuple[int, float]:
    """Return how many rounds, and how many minutes, a game is likely to last."""
    players = max(2, seats)
    rounds, turns = CLASSIC_LENGTH[players]
    if options.rounds and options.rounds < rounds:
        rounds = options.rounds
        turns = min(turns, rounds * players)
    return rounds, turns * SECONDS_PER_TURN / 60


def likely_minutes(options: Options, seats: int) -> float:
    """Estimate how many minutes a game will last."""
    _, minutes = _estimate_length(options, seats)
    return minutes


def likely_length(extras: Options, preset: str, seats: int) -> str:
    """Say how long a game of a preset with `extras` will last: "about 25 rounds, 12 min"."""
    options = extras.with_preset(preset, max(2, seats))
    rounds, minutes = _estimate_length(options, seats)
    duration = f"{max(1, round(minutes))} min"
    if minutes >= 90:
        duration = f"{round(minutes / 60)} hours"
    return f"about {words.count(rounds, 'round')}, {duration}"


def score_line(wins: Wins) -> str:
    """Give each player's wins over a series of rematches, the leader first."""
    ranked = sorted(wins, key=itemgetter(1), reverse=True)
    scores = ", ".join(f"{name} {count}" for name, count in ranked)
    return f"Wins tonight: {scores}."


def options_line(options: Options, preset: str) -> str:
    """Say how the game is won, and which house rules are on."""
    goal = "last alive wins"
    if options.rounds:
        goal = f"most squares after round {options.rounds} wins"
    if preset == "duel":  # its face-off rule sets the starts and the terrain in their place
        options = replace(options, fair_start=False, even_yard=False)
    house_rules = [summary for name, summary in HOUSE_RULES.items() if getattr(options, name)]
    return words.sentence("; ".join([goal, *house_rules]))


def table_notices(rules: Rules) -> list[str]:
    """List what every player should know about a table before the first turn."""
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


def join_command(lobby: LobbyStatus, address: Address) -> str:
    """Return the command with which a friend joins this table by its address."""
    argument = str(address)
    if "[" in argument:  # shells read the brackets of an IPv6 address as a pattern
        argument = repr(argument)
    command = f"anthill join {argument}"
    if lobby.rules and lobby.rules.has_password:
        command += " --password"
    return command


def invitations(status: TableStatus) -> list[tuple[str, str]]:
    """List the ways in which others can join a table.

    Each is a label and the text to type. If the label is empty, the text is a plain sentence.
    """
    lobby = status.lobby
    network = status.network
    if network is None or network.address is None:
        return []
    if not network.on_lan:  # only a club's tables are not on the LAN
        return [("", "Other members see this table in the hall.")] if lobby else []

    lines = []
    if lobby:
        if network.mdns_failure:
            lines.append(("", f"{network.mdns_failure}, so this table is not listed."))
        else:
            lines.append(("Friends type:   ", "anthill join"))
        lines.append(("or, by address: ", join_command(lobby, network.address)))
    if network.guests:
        ssh_command = f"ssh -p {network.guests.port} NAME@{make_printable(network.address.host)}"
        lines.append(("Guests type:    ", ssh_command))
        lines.append(("and should see: ", network.guests.fingerprint))
        if network.runs_gateway:
            lines.append(("", _who_can_be_a_guest(status.has_password, network.open_to_all)))
    if lines and "%" in network.address.host:  # a link-local IPv6 address
        lines.append(("", "After the %, each friend puts the name of their own interface."))
    return lines


def _who_can_be_a_guest(has_password: bool, open_to_all: bool) -> str:
    if has_password:
        return "Guests need the password, and can come from anywhere."
    if open_to_all:
        return "Anyone who can reach this port can be a guest."
    return "New guests: this network only. Behind a tunnel or proxy, set a password."


def lost_gateway_warning(status: TableStatus) -> str:
    """Return a warning if a game that had an SSH gateway is resumed on Windows, or else ""."""
    had_gateway = status.network and status.network.earlier_ssh_port
    on_windows = sys.platform == "win32"
    if had_gateway and on_windows:
        return f"This game resumes without its SSH guests. {NO_GATEWAY}"
    return ""


def seat_notes(lobby: LobbyStatus, number: int) -> str:
    """Return the notes that follow a seat's name in the lobby: "you, host"."""
    seat = lobby.seats[number]
    notes = []
    if seat.mine:
        notes.append("you")
    if seat.is_host:
        notes.append("host")
    if seat.absent:
        notes.append("not here yet")
    if seat.bot:
        notes.append(f"{seat.bot} bot")
    if seat.goes_first:
        notes.append("smallest, so goes first")
    return ", ".join(notes)


def lobby_prompt(lobby: LobbyStatus, local: bool) -> str:
    """Say what a lobby is waiting for. A `local` table is not on the network."""
    if lobby.link_lost:
        return "Lost the connection to the host. Reconnecting..."
    if lobby.rules is None and lobby.record_lost:
        return "Your saved game is missing. Waiting for another player to resume and send a copy."
    if lobby.rules is None:
        return "Looking for the table..."
    if not lobby.hosting:
        hosts = [seat.name for seat in lobby.seats if seat.is_host]
        host = hosts[0] if hosts else "the host"
        return f"Waiting for {host} to start the game."
    absent = [seat.name for seat in lobby.seats if seat.absent]
    if absent:
        return f"Waiting for {words.listed(absent)} to come to the rematch."
    if lobby.starting:
        return "Starting..."
    if len(lobby.seats) < 2:
        return "Add a rival." if local else "Wait for friends, or add a bot."
    if lobby.full or local:
        return f"Start with {len(lobby.seats)} colonies?"
    return f"Start with {len(lobby.seats)} colonies, or wait for more?"
