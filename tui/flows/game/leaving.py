"""The ways in which a player may leave a game, and what they may do next.

To *call* is to propose that everyone stops now and scores the game. A *stand-in* is a bot that
plays for an absent player until they return.
"""

from collections.abc import Container

from anthill.view import NOBODY
from net.errors import RefusedError
from net.session import SeatControl, Table, Wait
from tui.flows.audience import Audience
from tui.flows.game.view_model import AfterTable, LeaveOption
from tui.flows.permissions import Permissions
from tui.text import words

_REFUSALS = {
    LeaveOption.HAND_TO_BOT: "A bot can take over only while another player is connected.",
    LeaveOption.CONCEDE: "You have no colony to concede.",
    LeaveOption.CALL: "You may propose to stop and score once a turn, in your Worker phase.",
}


def leave_options(
    table: Table, seat: int, *, may_call_now: bool, may_call_later: bool
) -> tuple[LeaveOption, ...]:
    """Return the ways of leaving that are open, or none if the player has nothing at stake.

    `seat` is the seat whose hand is showing, or NOBODY. `may_call_later` says whether a call can be
    queued for the player's next turn.
    """
    game = table.game
    has_colony = seat != NOBODY
    is_out = has_colony and not game.views[seat].colonies[seat].alive
    if not game.seated or game.last_move_played or is_out:
        return ()

    is_caught_up = game.wait is not Wait.CATCHING_UP
    options = [LeaveOption.LATER]
    if game.can_hand_over and is_caught_up:
        options.append(LeaveOption.HAND_TO_BOT)
    if has_colony and is_caught_up:
        options.append(LeaveOption.CONCEDE)
    if may_call_now or (may_call_later and has_colony and is_caught_up):
        options.append(LeaveOption.CALL)
    options.append(LeaveOption.STAY)
    return tuple(options)


def check_may_leave(
    table: Table, audience: Audience, option: LeaveOption, offered: Container[LeaveOption]
) -> None:
    """Raise RefusedError, with the reason, if the player may not leave in this way."""
    if option in _REFUSALS and option not in offered:
        if table.game.wait is Wait.CATCHING_UP:
            raise RefusedError("Wait until you have caught up with the others.")
        raise RefusedError(_REFUSALS[option])
    if option is LeaveOption.CALL:
        refusal = why_call_is_refused(table, audience)
        if refusal:
            raise RefusedError(refusal)


def why_call_is_refused(table: Table, audience: Audience) -> str:
    """Say why it is no use proposing to stop the game. Return "" if the proposal may be put."""
    game = table.game
    absent = [
        name
        for name, control in zip(game.names, game.seat_controls, strict=True)
        if control is SeatControl.STAND_IN
    ]
    if not absent or not audience.confirms:
        return ""
    away = words.listed(absent)
    return f"A bot cannot agree to stop for {away}. Wait for them, play on, or concede."


def what_may_follow(table: Table, permissions: Permissions, coached: bool) -> frozenset[AfterTable]:
    """Return what the player may do next, apart from quitting. `coached` means the tutorial."""
    game = table.game
    has_seat = bool(game.my_seats)
    possible = set()

    is_stuck = game.seated and game.stuck and not game.last_move_played
    stand_in_can_come = game.wait is Wait.ABSENT_PLAYER and game.vote_can_carry
    if permissions.copies_unfinished_games and has_seat and is_stuck and not stand_in_can_come:
        possible.add(AfterTable.COPY)

    if permissions.club and permissions.club.next_move(other_than=game.id):
        # Leaving sooner would hold up this game, or lose a step that is about to be skipped.
        is_own_turn = game.views[NOBODY].asked in game.my_seats and not game.last_move_played
        if not (is_own_turn or coached):
            possible.add(AfterTable.NEXT_GAME)

    if game.over and coached:
        possible.add(AfterTable.DUEL)
    elif game.over:
        possible.add(AfterTable.REVIEW)
        # A watcher or a guest may follow the players to their next game, but not open it.
        may_open_rematch = permissions.opens_games and has_seat
        if may_open_rematch or game.rematch_host:
            possible.add(AfterTable.REMATCH)
    return frozenset(possible)
