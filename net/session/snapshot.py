"""Reads a running table, and fills in its status."""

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
from net.session.autoplay import Autoplay, decision_of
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
from net.text import printable, same_name


def status_of(runtime: Runtime) -> TableStatus:
    node, stage, peer, bots = runtime.node, runtime.node.stage, runtime.peer, runtime.bots
    return TableStatus(
        game_id=stage.game,
        lobby=_lobby(stage, runtime.policy) if isinstance(stage, HostLobby | GuestLobby) else None,
        game=_game(runtime, peer, bots) if peer and bots else None,
        network=_network(runtime),
        record_path=runtime.folder.record if runtime.folder else None,
        resumed=runtime.resumed is not None,
        torn_at=runtime.resumed.torn_at if runtime.resumed else None,
        wins=tuple((printable(name), wins) for name, wins in runtime.wins),
        first_not_found=printable(runtime.first_asked) if peer and not peer.plan.first else "",
        watchers=tuple(map(printable, stage.watching())),
        chat_lines=node.chat.lines[-1].number if node.chat.lines else 0,
        failed=node.failure is not None,
    )


def _network(runtime: Runtime) -> NetworkStatus | None:
    if runtime.transport is None:
        return None
    stage = runtime.node.stage
    guests = stage.guests if isinstance(stage, GuestLobby) else runtime.guests
    return NetworkStatus(
        bind=runtime.transport.bind,
        port=runtime.transport.port,
        listening=runtime.node.listening,
        address=stage.address if isinstance(stage, GuestLobby) else runtime.node.listening[0],
        earlier_ssh_port=runtime.served.ssh_port if runtime.resumed else None,
        announced=runtime.announced,
        other_version=printable(runtime.node.other_version),
        mdns_trouble=runtime.discovery.trouble if runtime.discovery else "",
        guests=guests and replace(guests, fingerprint=printable(guests.fingerprint)),
        runs_gateway=runtime.guests is not None,
        open_to_all=runtime.open_to_all,
        on_lan=runtime.policy.on_lan,
    )


def _rules(plan: Plan, rating_note: str = "") -> Rules:
    return Rules(
        preset=plan.preset,
        extras=plan.extras,
        options=plan.options,
        timer=plan.timer,
        seed_is_fixed=bool(plan.seed),
        has_password=bool(plan.lock),
        rating_note=rating_note,
    )


def _lobby(lobby: HostLobby | GuestLobby, policy: TablePolicy) -> LobbyStatus:
    plan = lobby.plan
    return LobbyStatus(
        hosting=isinstance(lobby, HostLobby),
        rules=_rules(plan, policy.rating_note(plan)) if plan else None,
        seats=tuple(_lobby_seat(lobby, plan, n) for n in range(len(plan.seats))) if plan else (),
        size=lobby.size,
        starting=isinstance(lobby, HostLobby) and lobby.starting,
        link_lost=isinstance(lobby, GuestLobby) and lobby.link_lost,
        record_lost=isinstance(lobby, GuestLobby) and lobby.record_lost,
    )


def _lobby_seat(lobby: HostLobby | GuestLobby, plan: Plan, number: int) -> LobbySeat:
    seat, earlier_keys = plan.seats[number], [seat.key for seat in plan.seats[:number]]
    return LobbySeat(
        name=printable(seat.name),
        bot=printable(seat.bot),
        mine=seat.key == lobby.node.key.public,
        is_host=seat.key == lobby.host_key and seat.key not in earlier_keys,
        absent=number in lobby.absent,
        goes_first=same_name(seat.name, plan.first),
    )


def _game(runtime: Runtime, peer: Peer, bots: Autoplay) -> GameStatus:
    offers = runtime.rematches.open_in(peer)
    record, away, missing = peer.record, peer.presence.away, absence.missing_players(peer)
    keepers, my_seats = peer.keepers, record.seats_of(peer.me)
    wait = _wait(peer, missing)
    # Someone who is one move behind still counts: their `Check` is on its way.
    here = peer.others & peer.presence.here
    in_sync = {player for player in here if peer.agreed.get(player, -2) >= record.length - 1}
    if peer.me in keepers.succession:
        in_sync.add(peer.me)
    return GameStatus(
        id=peer.game,
        # A copy's plan has the original's seed, which says nothing of the dice to come.
        rules=_rules(
            replace(peer.plan, seed=b"") if record.terms.forks else peer.plan,
            runtime.policy.rating_note(peer.plan),
        ),
        names=tuple(peer.plan.names),
        bot_levels=tuple(printable(seat.bot) for seat in peer.plan.seats),
        standings=tuple(_standing(peer, keepers, seat) for seat in range(len(keepers.owners))),
        history=History.of(record),
        committed_length=peer.committed_length,
        views={seat: record.game.view(seat) for seat in (NOBODY, *my_seats)},
        my_seats=tuple(my_seats),
        seated=peer.seated,
        deciding=bots.left_to_player,
        decision_id=decision_of(peer),
        seconds_left=max(0, math.ceil(bots.deadline - peer.node.now)) if bots.deadline else None,
        bot_trouble=bots.trouble,
        timeouts=bots.timeouts,
        wait=wait,
        missing=_names(peer, missing),
        alone=bool(peer.others) and peer.others <= away.keys(),
        stuck=bool(missing) or wait is Wait.EVERYONE_LEFT,
        away_seats=frozenset(seat for player in away for seat in record.seats_of(player)),
        votes=len(absence.votes(peer)),
        voters=len(absence.voters(peer)),
        may_vote=runtime.policy.may_vote(peer),
        vote_can_carry=absence.vote_can_carry(peer),
        can_hand_over=leaving.can_hand_over(peer),
        is_no_longer_needed=leaving.is_no_longer_needed(peer),
        players=len(keepers.succession),
        in_sync=len(in_sync),
        behind=_names(peer, leaving.players_lacking_last_entry(peer)),
        missed_the_end=_names(peer, leaving.players_lacking_last_entry(peer) & away.keys()),
        hands_open=peer.witnessed,
        desynced=peer.desync_detector.desync is not None,
        rematch_host=record.name_of(min(offers)) if offers else "",
    )


def _names(peer: Peer, players: Iterable[int]) -> tuple[str, ...]:
    return tuple(peer.record.name_of(player) for player in sorted(players))


def _wait(peer: Peer, missing: set[int]) -> Wait:
    if peer.record.state.winners:
        return Wait.NOTHING if peer.settled else Wait.LAST_MOVE_TO_ARRIVE
    if peer.catching_up:
        return Wait.CATCHING_UP
    if peer.awaited is None:
        return Wait.EVERYONE_LEFT
    if not missing:
        return Wait.DECISION
    return Wait.ABSENT_PLAYER if missing == {peer.awaited} else Wait.ABSENT_VOTER


def _standing(peer: Peer, keepers: Keepers, seat: int) -> SeatControl:
    owner = keepers.owners[seat]
    if not peer.record.state.colonies[seat].alive:
        return SeatControl.OUT
    if owner is None:
        return SeatControl.BOT
    if owner not in keepers.succession or owner in peer.gossip.claims(Leave):
        return SeatControl.LEFT_CONCEDING if owner in keepers.conceding else SeatControl.LEFT_TO_BOT
    if owner in keepers.absent:
        return SeatControl.STAND_IN
    return SeatControl.AWAY if owner in peer.presence.away else SeatControl.PRESENT
