"""Playing a whole game among bots, with no network, storage or screen."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from anthill.actions import IllegalActionError
from anthill.bots import LEVELS, Bot
from anthill.game import Game
from anthill.options import Options
from anthill.view import View, view_of

MAX_BOT_GAME_ROUNDS = 1000  # a game that lasts more rounds than this is abandoned


class Result(NamedTuple):
    """The outcome and length of a game among bots."""

    winners: tuple[int, ...]  # several in a draw, and none if the game was abandoned
    rounds: int
    turns: int


def play(
    bots: Sequence[str | type[Bot]],
    options: Options | None = None,
    seed: int = 0,
    watch: Callable[[View], None] | None = None,
) -> Result:
    """Play one game, and return its result.

    Each of `bots` is a level's name or a `Bot` subclass. `watch` is called with every view that a
    bot is about to decide on.
    """
    game = Game(len(bots), options, seed)
    players = []
    for seat, level_or_class in enumerate(bots):
        bot_class = _bot_class(level_or_class)
        players.append(bot_class(Random(f"{seed} {seat}")))

    state = game.state
    state.quiet = True
    turns = 0
    current_turn = None
    while state.ask is not None and state.round <= MAX_BOT_GAME_ROUNDS:
        # Every turn opens with a decision, and no seat has two turns in a row.
        if state.turn != current_turn:
            current_turn = state.turn
            turns += 1
        view = view_of(state, state.asked)
        if watch:
            watch(view)
        bot = players[state.asked]
        action = bot.choose(view)
        try:
            game.apply(action)
        except IllegalActionError as error:
            raise IllegalActionError(f"{type(bot).__name__} chose {action}: {error}") from None
    return Result(winners=game.winners, rounds=min(state.round, MAX_BOT_GAME_ROUNDS), turns=turns)


def _bot_class(bot: str | type[Bot]) -> type[Bot]:
    if not isinstance(bot, str):
        return bot
    if bot not in LEVELS:
        raise ValueError(f"There is no bot {bot!r}: the levels are {', '.join(LEVELS)}.")
    return LEVELS[bot]
