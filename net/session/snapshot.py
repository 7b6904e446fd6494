"""Building a `TableStatus` from a running table.

`status.py` says what each field means.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

from anthill.view import NOBODY
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.record.header import Plan
from net.protocol.record.keepers import Keepers
from net.protocol.record.notes import Leave
from net.session.autoplay import Autoplay, current_decision
from net.session.history import History
from net.session.policy import TablePolicy
from net.session.runtime import Runtime
from net.session.status import (
    GameStatus,
    LobbySeat,
    LobbyStatus,
    NetworkStatus,
    Rules,
    SeatControl,
    TableStatus,
    Wait,
)
from net.text import is_same_name, make_printable


def take_snapshot(runtime: Runtime) -> TableStatus:
    """Return the status of a table at this moment."""
    node = runtime.node
    stage = node.stage
    lobby = None
    game = None
    first_not_found = ""
    if isinstance(stage, HostLobby | GuestLobby):
        lobby = _lobby_status(stage, runtime.policy)
    elif isinstance(stage, Peer):
        if runtime.bots:
            game = _game_status(runtime, stage, runtime.bots)
        if not stage.plan.first:
            first_not_found = make_printable(runtime.requested_first_player)
    return TableStatus(
        game_id=stage.game,
        lobby=lobby,
        game=game,
        network=_network_status(runtime),
        record_path=runtime.folder.record if runtime.folder else None,
        resumed=runtime.resumed is not None,
        torn_at=runtime.resumed.torn_at if runtime.resumed else None,
        wins=tuple((make_printable(name), wins) for name, wins in runtime.wins),
        first_not_found=first_not_found,
        watchers=tuple(make_printable(name) for name in stage.watching()),
        chat_lines=node.chat.lines[-1].number if node.chat.lines else 0,
        failed=node.failure is not None,
    )


def _network_status(runtime: Runtime) -> NetworkStatus | None:
    if runtime.transport is None:
        return None
    node = runtime.node
    if isinstance(node.stage, GuestLobby):  # friends are invited to the host's machine
        address = node.stage.address
        guests = node.stage.guests
    else:
        address = node.listening[0]
        guests = runtime.guests
    if guests:
        guests = replace(guests, fingerprint=make_printable(guests.fingerprint))
    return NetworkStatus(
        bind=runtime.transport.bind,
        port=runtime.transport.port,
        listening=node.listening,
        address=address,
        earlier_ssh_port=runtime.listen_settings.ssh_port if runtime.resumed else None,
        announced=runtime.announced,
        other_version=make_printable(node.other_version),
        mdns_failure=runtime.discovery.failure if runtime.discovery else "",
        guests=guests,
        runs_gateway=runtime.guests is not None,
        open_to_all=runtime.open_to_all,
        on_lan=runtime.policy.on_lan,
    )


def _rules(plan: Plan, policy: TablePolicy, is_copy: bool = False) -> Rules:
    return Rules(
        preset=plan.preset,
        extras=plan.extras,
        options=plan.options,
        timer=plan.timer,
        # A copy's plan has the original's seed, which says nothing of the dice to come.
        seed_is_fixed=bool(plan.seed) and not is_copy,
        has_password=bool(plan.lock),
        rating_note=policy.rating_note(plan),
    )


def _lobby_status(lobby: HostLobby | GuestLobby, policy: TablePolicy) -> LobbyStatus:
    plan = lobby.plan
    rules = None
    seats = []
    if plan:
        rules = _rules(plan, policy)
        seats = [_lobby_seat(lobby, plan, number) for number in range(len(plan.seats))]
    return LobbyStatus(
        hosting=isinstance(lobby, HostLobby),
        rules=rules,
        seats=tuple(seats),
        size=lobby.size,
        preset_follows_seats=isinstance(lobby, HostLobby) and lobby.preset_follows_seats,
        starting=isinstance(lobby, HostLobby) and lobby.starting,
        link_lost=isinstance(lobby, GuestLobby) and lobby.link_lost,
        record_lost=isinstance(lobby, GuestLobby) and lobby.record_lost,
    )


def _lobby_seat(lobby: HostLobby | GuestLobby, plan: Plan, number: int) -> LobbySeat:
    seat = plan.seats[number]
    # At a shared keyboard several seats have the host's key, and only the first is the host.
    earlier_keys = [earlier.key for earlier in plan.seats[:number]]
    return LobbySeat(
        name=make_printable(seat.name),
        bot=make_printable(seat.bot),
        mine=seat.key == lobby.node.key.public,
        is_host=seat.key == lobby.host_key and seat.key not in earlier_keys,
        absent=number in lobby.absent,
        goes_first=is_same_name(seat.name, plan.first),
    )


def _game_status(runtime: Runtime, peer: Peer, bots: Autoplay) -> GameStatus:
    record = peer.record
    my_seats = record.seats_of(peer.me)
    away = set(peer.presence.away)
    missing = absence.missing_players(peer)
    behind = leaving.players_lacking_last_entry(peer)
    wait = _what_is_awaited(peer, missing)
    offers = runtime.rematches.current(peer)
    return GameStatus(
        id=peer.game,
        rules=_rules(peer.plan, runtime.policy, is_copy=bool(record.terms.forks)),
        names=tuple(peer.plan.names),
        bot_levels=tuple(make_printable(seat.bot) for seat in peer.plan.seats),
        seat_controls=_seat_controls(peer),
        history=History.of(record),
        committed_length=peer.committed_length,
        views={seat: record.game.view(seat) for seat in (NOBODY, *my_seats)},
        my_seats=tuple(my_seats),
        seated=peer.seated,
        deciding=bots.seat_awaiting_player,
        decision_id=current_decision(peer),
        seconds_left=_seconds_left(bots.deadline, peer.node.now),
        expert_failure=bots.expert_failure,
        timeouts=bots.timeouts,
        wait=wait,
        missing=_names(peer, missing),
        alone=bool(peer.others) and peer.others <= away,
        stuck=bool(missing) or wait is Wait.EVERYONE_LEFT,
        away_seats=_seats_of(peer, away),
        votes=len(absence.players_who_voted(peer)),
        voters=len(absence.required_voters(peer)),
        may_vote=runtime.policy.may_vote(peer),
        vote_can_carry=absence.vote_can_carry(peer),
        can_hand_over=leaving.can_hand_over(peer),
        is_no_longer_needed=leaving.is_no_longer_needed(peer),
        players=len(peer.keepers.succession),
        in_sync=_count_in_sync(peer),
        behind=_names(peer, behind),
        missed_the_end=_names(peer, behind & away),
        hands_open=peer.witnessed,
        desynced=peer.desync_detector.desync is not None,
        rematch_host=record.name_of(min(offers)) if offers else "",
    )


def _names(peer: Peer, players: Iterable[int]) -> tuple[str, ...]:
    return tuple(peer.record.name_of(player) for player in sorted(players))


def _seats_of(peer: Peer, players: Iterable[int]) -> frozenset[int]:
    seats: set[int] = set()
    for player in players:
        seats.update(peer.record.seats_of(player))
    return frozenset(seats)


def _seconds_left(deadline: float | None, now: float) -> int | None:
    if deadline is None:
        return None
    return max(0, math.ceil(deadline - now))


def _count_in_sync(peer: Peer) -> int:
    """Count the connected players whose games are known to match ours, including our own."""
    count = 0
    if peer.me in peer.keepers.succession:
        count += 1
    for player in peer.others & peer.presence.here:
        # A player who is one entry behind still counts, since their `Check` message, which confirms
        # the latest entry, is probably on its way.
        if player in peer.agreed_lengths and peer.agreed_lengths[player] >= peer.record.length - 1:
            count += 1
    return count


def _what_is_awaited(peer: Peer, missing: set[int]) -> Wait:
    """Return what the game is waiting for. `missing` are the absent players that it needs."""
    if peer.record.state.winners:
        return Wait.NOTHING if peer.settled else Wait.LAST_MOVE_TO_ARRIVE
    if peer.catching_up:
        return Wait.CATCHING_UP
    if peer.awaited is None:
        return Wait.EVERYONE_LEFT
    if not missing:
        return Wait.DECISION
    return Wait.ABSENT_PLAYER if missing == {peer.awaited} else Wait.ABSENT_VOTER


def _seat_controls(peer: Peer) -> tuple[SeatControl, ...]:
    keepers = peer.keepers
    return tuple(_seat_control(peer, keepers, seat) for seat in range(len(keepers.owners)))


def _seat_control(peer: Peer, keepers: Keepers, seat: int) -> SeatControl:
    owner = keepers.owners[seat]
    if not peer.record.state.colonies[seat].alive:
        return SeatControl.OUT
    if owner is None:
        return SeatControl.BOT
    if owner not in keepers.succession or owner in peer.gossip.claims_by_player(Leave):
        return SeatControl.LEFT_CONCEDING if owner in keepers.conceding else SeatControl.LEFT_TO_BOT
    if owner in keepers.absent:
        return SeatControl.STAND_IN
    return SeatControl.AWAY if owner in peer.presence.away else SeatControl.PRESENT
