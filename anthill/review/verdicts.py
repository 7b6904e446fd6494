"""Verdicts on single decisions: how each compares with what `expert` would have done.

A choice is judged by what its player could see, and by its average outcome, so luck is never blamed
on them. Only a trade is judged in hindsight: most of its cost lies in the other hand.

Costs are in *points*, which are percentage points of the chance of winning.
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

NOISE_POINTS = 4  # a difference of this many points, or fewer, is too close to call
_SQUARES_PER_SCORE = 12  # the network's score is the final lead in squares, divided by this

# An apparent mistake is checked by playing on. In the last rounds, games are played to the end.
_ENDGAME_ROUNDS = 2
_ENDGAME_PLAYOUTS = 60
# Earlier in a game, each playout lasts a few rounds, and then the network judges the result.
_LOOKAHEAD_ROUNDS = 2
_LOOKAHEAD_PLAYOUTS = 16


class Verdict(NamedTuple):
    """A comparison of the move that was played with the best one that was found."""

    view: View  # what the player saw when deciding
    played: Action
    better: Action  # `expert`'s choice, which may be the same
    points: int  # what the played move cost; never below 0
    loss: float = 0.0  # the same cost, in squares of the final lead
    in_hindsight: bool = False  # the move was a trade, which is judged with both hands known

    @property
    def is_mistake(self) -> bool:
        """Whether the move clearly lowered the chance of winning."""
        return self.points > NOISE_POINTS


def verdict(game: Game, played: Move, reply: Move | None = None) -> Verdict | None:
    """Judge the move that was played in a game, or return None if there is nothing to judge.

    `reply` is the move that followed, which shows whether an offer was accepted. Forced moves,
    refused offers, calls and concessions are not judged.
    """
    view = game.view(game.state.asked)
    if isinstance(played, Concede | Call | Intervention) or view.ask is Ask.CALL:
        return None
    scorer = search.MoveScorer(view, network.default_network())
    if isinstance(played, Offer):
        if not isinstance(reply, Accept):
            return None
        return _judge_trade(game, [played, reply], alternative=search.best_move(scorer))
    if view.ask is Ask.TRADE:
        if not isinstance(played, Accept):
            return None
        return _judge_trade(game, [played], alternative=Pass())

    moves = search.candidate_moves(scorer)
    if moves == [played]:
        return None
    *scores, played_score = scorer.score_moves([*moves, played])
    best_score = max(scores)
    better = moves[scores.index(best_score)]
    loss = _SQUARES_PER_SCORE * (best_score - played_score)
    if loss <= 0:
        return Verdict(view, played, better, points=0)
    return Verdict(view, played, better, points=advantage(game, better, played), loss=loss)


def advantage(game: Game, move: Action, other: Action) -> int:
    """Return how many points better `move` is than `other`, or 0 if it is no better."""
    scorer = search.MoveScorer(game.view(game.state.asked), network.default_network())
    estimate = _win_chance(scorer, move) - _win_chance(scorer, other)
    return _confirmed_points(game, estimate, better=[move], worse=[other])


def _win_chance(scorer: search.MoveScorer, move: Action) -> float:
    """Return the network's chance of winning after a move, averaged over the move's outcomes."""
    outcomes = scorer.outcomes_of(move)
    all_log_odds = scorer.network.win_log_odds(scorer.rows(outcomes)).tolist()
    weighted_chances = []
    for outcome, log_odds in zip(outcomes, all_log_odds, strict=True):
        weighted_chances.append(outcome.chance / (1 + math.exp(-log_odds)))
    return math.fsum(weighted_chances)


def _judge_trade(game: Game, moves: list[Action], alternative: Action) -> Verdict:
    """Compare the `moves` that completed a trade with not trading, knowing both hands."""
    seat = game.state.asked
    traded = game.copy()
    for move in moves:
        traded.apply(move)
    estimate = chances_after(game, alternative)[seat] - chances_after(traded)[seat]
    points = _confirmed_points(game, estimate, better=[alternative], worse=moves, hindsight=True)
    return Verdict(
        view=game.view(seat),
        played=moves[0],
        better=alternative,
        points=points,
        in_hindsight=True,
    )


def _is_endgame(view: View) -> bool:
    return view.options.rounds is not None and view.options.rounds - view.round < _ENDGAME_ROUNDS


def _confirmed_points(
    game: Game, estimate: float, better: list[Action], worse: list[Action], hindsight: bool = False
) -> int:
    """Return how many points the moves in `worse` cost, compared with those in `better`.

    `estimate` is the network's figure for that cost, as a probability. The network often misjudges
    two close moves, so an estimate that suggests a mistake is checked by playing on from both.

    In the endgame, the real game is played to its end, and the lower of the two figures is taken.
    Earlier, a few rounds are played and the two figures are averaged. Those rounds use the real
    hands if `hindsight` is set, and otherwise the hidden cards are dealt afresh.
    """
    cost = estimate
    if 100 * estimate > NOISE_POINTS:
        view = game.view(game.state.asked)
        if _is_endgame(view):
            cost = min(estimate, playout_win_rate(game, better) - playout_win_rate(game, worse))
        else:
            if hindsight:
                deals = [game] * _LOOKAHEAD_PLAYOUTS
            else:
                rng = Random(0)
                deals = [Game.from_view(view, rng) for _ in range(_LOOKAHEAD_PLAYOUTS)]
            cost = (estimate + _chance_later(deals, better) - _chance_later(deals, worse)) / 2
    return max(0, round(100 * cost))


def _chance_later(deals: list[Game], moves: list[Action]) -> float:
    """Return the asked seat's average chance over these games, a few rounds after `moves`."""
    seat = deals[0].state.asked
    last_round = deals[0].state.round + _LOOKAHEAD_ROUNDS
    results = []
    for seed, deal in enumerate(deals):
        later = _play_on(deal, moves, seed, last_round)
        if later.winners:
            results.append(_share_of_win(later, seat))
        else:
            results.append(chances(later.state)[seat])
    return fmean(results)


def playout_win_rate(
    game: Game, moves: list[Action], dice: Sequence[int] = range(_ENDGAME_PLAYOUTS)
) -> float:
    """Return the asked seat's share of wins after `moves`, in one game for each seed in `dice`."""
    seat = game.state.asked
    finished_games = [_play_on(game, moves, seed) for seed in dice]
    return fmean(_share_of_win(finished, seat) for finished in finished_games)


def _share_of_win(finished: Game, seat: int) -> float:
    if seat not in finished.winners:
        return 0.0
    return 1 / len(finished.winners)


def _play_on(game: Game, moves: list[Action], seed: int, last_round: float = math.inf) -> Game:
    """Return a copy of a game, played on with new dice to its end or through `last_round`.

    `moves` are played first. After them, every seat makes the default move from `propose`.
    """
    trial = game.copy()
    trial.state.chance = Chance(seed_from(seed))
    trial.state.quiet = True
    for move in moves:
        trial.apply(move)
    while trial.asked is not None and trial.state.round <= last_round:
        trial.apply(propose(trial.view(trial.asked)))
    return trial
