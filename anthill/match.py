"""A whole game among bots, with no table around it."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from anthill.actions import IllegalActionError
from anthill.bots import LEVELS, Bot
from anthill.game import Game
from anthill.options import Options
from anthill.view import View, view_of

GIVE_UP_AFTER = 1000  # rounds


class Result(NamedTuple):
    winners: tuple[int, ...]  # several in a draw, and none if the game was given up
    rounds: int
    turns: int


def play(
    bots: Sequence[str | type[Bot]],
    options: Options | None = None,
    seed: int = 0,
    watch: Callable[[View], None] | None = None,
) -> Result:
    """One game. Each bot is a level or a class; `watch` sees every view that a bot decides on."""
    game = Game(len(bots), options, seed)
    seated = [_bot(bot)(Random(f"{seed} {seat}")) for seat, bot in enumerate(bots)]
    state, turns = game.state, 0
    state.quiet, turn = True, None
    while state.ask is not None and state.round <= GIVE_UP_AFTER:
        if turn != state.turn:  # every turn opens with a decision, and no seat has two in a row
            turn, turns = state.turn, turns + 1
        view, bot = view_of(state, state.asked), seated[state.asked]
        if watch:
            watch(view)
        action = bot.choose(view)
        try:
            game.apply(action)
        except IllegalActionError as error:
            raise IllegalActionError(f"{type(bot).__name__} chose {action}: {error}") from None
    return Result(state.winners or (), min(state.round, GIVE_UP_AFTER), turns)


def _bot(bot: str | type[Bot]) -> type[Bot]:
    if isinstance(bot, str) and bot not in LEVELS:
        raise ValueError(f"There is no bot {bot!r}: the levels are {', '.join(LEVELS)}.")
    return LEVELS[bot] if isinstance(bot, str) else bot
