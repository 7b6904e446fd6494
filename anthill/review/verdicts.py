"""How one decision compares with `expert`'s.

A choice is judged by what its player could see, and by its average outcome, so luck is never blamed
on them. Only a trade is judged in hindsight: most of its cost lies in the other hand.
"""

import math
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Call, Concede, Offer, Pass
from anthill.bots.expert import network, search
from anthill.bots.proposals import propose
from anthill.chance import Chance, seed_from
from anthill.game import Game
from anthill.interventions import Intervention, Move
from anthill.review.course import chances, chances_after
from anthill.view import View

NOISE = 4  # in points: a difference of so many, or fewer, is too close to call
SQUARES_A_SCORE = 12  # the network's score is the final lead in squares, over this
_LAST_ROUNDS, _PLAY_OUTS = 2, 60
_ROUNDS_AHEAD, _LOOKS_AHEAD = 2, 16


class Verdict(NamedTuple):
    view: View
    played: Action
    better: Action  # `expert`'s choice, which may be the same
    points: int  # the cost, in percent of the chance of winning; never below 0
    loss: float = 0.0  # and in squares of the final lead
    trade: tuple[list[View], list[View]] | None = None  # every seat's view, before and after it

    @property
    def is_mistake(self) -> bool:
        return self.points > NOISE

    @property
    def is_slip(self) -> bool:
        """It cost squares, but few points: as any move does, in a game that is all but lost."""
        return self.loss >= 1 and not self.is_mistake and not _is_near_the_end(self.view)


def verdict(game: Game, played: Move, reply: Move | None = None) -> Verdict | None:
    """None where there was no choice, or none that can be weighed. `reply` is the next action."""
    view = game.view(game.state.asked)
    if isinstance(played, Concede | Call | Intervention) or view.ask is Ask.CALL:
        return None
    judge = search.Judge(view, network.default_network())
    if isinstance(played, Offer):
        return _trade(game, search.best(judge), played, reply) if type(reply) is Accept else None
    if view.ask is Ask.TRADE:
        return _trade(game, Pass(), played) if isinstance(played, Accept) else None
    if (moves := search.candidates(judge)) == [played]:
        return None
    *scores, theirs = judge.scores([*moves, played])
    better, loss = moves[scores.index(max(scores))], SQUARES_A_SCORE * (max(scores) - theirs)
    if loss <= 0:
        return Verdict(view, played, better, 0)
    return Verdict(view, played, better, edge(game, better, played, judge), loss)


def edge(game: Game, move: Action, other: Action, judge: search.Judge | None = None) -> int:
    """How many points better one move is than another, or else 0."""
    judge = judge or search.Judge(game.view(game.state.asked), network.default_network())
    return _checked(game, _chance(judge, move) - _chance(judge, other), [move], [other])


def _chance(judge: search.Judge, move: Action) -> float:
    prospects = judge.prospects(move)
    odds = judge.network.outputs(judge.rows(prospects))[:, 1].tolist()
    return math.fsum(p.chance / (1 + math.exp(-x)) for p, x in zip(prospects, odds, strict=True))


def _trade(game: Game, better: Action, *moves: Action) -> Verdict:
    seat, seats, traded = game.state.asked, range(len(game.state.colonies)), game.copy()
    for move in moves:
        traded.apply(move)
    cost = chances_after(game, better)[seat] - chances_after(traded)[seat]
    views = [game.view(each) for each in seats], [traded.view(each) for each in seats]
    points = _checked(game, cost, [better], list(moves), hindsight=True)
    return Verdict(game.view(seat), moves[0], better, points, trade=views)


def _is_near_the_end(view: View) -> bool:
    return view.options.rounds is not None and view.options.rounds - view.round < _LAST_ROUNDS


def _checked(
    game: Game, cost: float, better: list[Action], worse: list[Action], hindsight: bool = False
) -> int:
    """The network often misjudges two close moves, so what looks like a mistake is played on.

    Near the end, a move is worth no more than playing the game out shows.
    """
    if 100 * cost > NOISE and _is_near_the_end(game.view(game.state.asked)):
        cost = min(cost, played_out(game, better) - played_out(game, worse))
    elif 100 * cost > NOISE:
        view, rng = game.view(game.state.asked), Random(0)
        deals = [game if hindsight else Game.from_view(view, rng) for _ in range(_LOOKS_AHEAD)]
        cost = (cost + _looked_ahead(deals, better) - _looked_ahead(deals, worse)) / 2
    return max(0, round(100 * cost))


def _looked_ahead(deals: list[Game], moves: list[Action]) -> float:
    """The asked seat's chance, a few rounds after these moves."""
    seat, last_round = deals[0].state.asked, deals[0].state.round + _ROUNDS_AHEAD
    ends = (_played_on(deal, moves, dice, last_round) for dice, deal in enumerate(deals))
    return fmean(_share(end, seat) if end.winners else chances(end.state)[seat] for end in ends)


def played_out(game: Game, moves: list[Action], dice: Sequence[int] = range(_PLAY_OUTS)) -> float:
    """The asked seat's share of wins after these moves."""
    return fmean(_share(_played_on(game, moves, number), game.state.asked) for number in dice)


def _share(end: Game, seat: int) -> float:
    return (seat in end.winners) / len(end.winners)


def _played_on(game: Game, moves: list[Action], dice: int, last_round: float = math.inf) -> Game:
    """With new dice, and every later move as proposed."""
    trial = game.copy()
    trial.state.chance, trial.state.quiet = Chance(seed_from(dice)), True
    for move in moves:
        trial.apply(move)
    while trial.asked is not None and trial.state.round <= last_round:
        trial.apply(propose(trial.view(trial.asked)))
    return trial
