"""The ways to leave a game that is not over."""

from enum import Enum, auto

from anthill.actions import Call
from anthill.view import NOBODY
from net.errors import RefusedError
from net.session import Wait
from tui.flows.frontend import Next
from tui.flows.presenter import Presenter


class WayOut(Enum):
    LATER = auto()
    HAND_TO_BOT = auto()
    CONCEDE = auto()
    CALL = auto()
    STAY = auto()


WAY_OUT_LABELS = {
    WayOut.LATER: "Come back later: the game is saved, and waits for you",
    WayOut.HAND_TO_BOT: "Hand my seat to a bot, for good",
    WayOut.CONCEDE: "Concede: take my ants off the board",
    WayOut.CALL: "Propose that we all stop now, and score the game",
    WayOut.STAY: "Keep playing",
}
_WHY_NOT = {
    WayOut.HAND_TO_BOT: "That needs another player here, to run the bot.",
    WayOut.CONCEDE: "You have no colony to concede.",
    WayOut.CALL: "You may propose that once a turn, in your Worker phase.",
}


def _may_call_now(presenter: Presenter) -> bool:
    return presenter.at_work and not presenter.view.called


def ways_out(presenter: Presenter) -> list[WayOut]:
    """Empty if the player has nothing at stake, and may simply go."""
    game, view, has_colony = presenter.game, presenter.view, presenter.seat != NOBODY
    if presenter.coach or not game.seated or game.last_move_played:
        return []
    if has_colony and not view.colonies[presenter.seat].alive:
        return []
    ways, caught_up = [WayOut.LATER], game.wait is not Wait.CATCHING_UP
    if game.has_heir and caught_up:
        ways.append(WayOut.HAND_TO_BOT)
    if has_colony and caught_up:
        ways.append(WayOut.CONCEDE)
    if _may_call_now(presenter) or (has_colony and caught_up and not presenter.scripted):
        ways.append(WayOut.CALL)
    return [*ways, WayOut.STAY]


def take_way_out(presenter: Presenter, way: WayOut) -> Next | None:
    """None if the player stays at the table."""
    if way in _WHY_NOT and way not in ways_out(presenter):
        if presenter.game.wait is Wait.CATCHING_UP:
            raise RefusedError("Wait until you have caught up with the others.")
        raise RefusedError(_WHY_NOT[way])
    if way is WayOut.HAND_TO_BOT:
        presenter.table.hand_to_bot()
    elif way is WayOut.CONCEDE:
        presenter.table.concede(presenter.seat)
    elif way is WayOut.CALL and _may_call_now(presenter):
        presenter.table.play(Call())
    elif way is WayOut.CALL:
        presenter.skipper.calling.add(presenter.seat)
        presenter.tell("You will propose it as your next turn starts.")
    return Next.QUIT if way in (WayOut.LATER, WayOut.HAND_TO_BOT) else None
