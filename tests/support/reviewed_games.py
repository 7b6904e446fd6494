"""Seeded games to review. Each part of an analysis is computed once, when it is first needed."""

from functools import cache, cached_property, partial

from anthill import Game, Options, advise
from anthill.review import course
from anthill.review.turning_points import turning_points
from anthill.review.verdicts import verdict
from anthill.timeline import Timeline
from tests.tools.games import recorded

SHORT_GAME = Options(rounds=12, grace=True, even_yard=True)
NAMES = ["ann", "bob", "cy"]


class ReviewedGame:
    """A finished game and its analysis."""

    def __init__(self, new_game, actions):
        self.new_game = new_game
        self.actions = actions
        self.timeline = Timeline(new_game(), actions)
        self._verdicts = {}

    @cached_property
    def turns(self):
        return list(course.review_turns(self.new_game, self.actions))

    @cached_property
    def points(self):
        return turning_points(self.turns, self.timeline)

    def verdict_at(self, position):
        if position not in self._verdicts:
            move_and_reply = self.actions[position : position + 2]
            self._verdicts[position] = verdict(self.timeline.game_at(position), *move_and_reply)
        return self._verdicts[position]

    def verdicts(self, first_round=1):
        """Yield the game and the verdict at each decision that has one."""
        for position in range(len(self.actions)):
            round_number, _ = self.timeline.turns[position]
            if round_number >= first_round and self.verdict_at(position):
                yield self.timeline.game_at(position), self.verdict_at(position)


@cache
def blitz_game(seed, players=2):
    """Return a game of `blitz` among `normal` bots."""
    return ReviewedGame(*recorded(["normal"] * players, seed, "blitz"))


def first_mistake():
    """Return the verdict on some mistake, from before the last rounds of a game."""
    return next(found for _, found in blitz_game(0).verdicts() if found.is_mistake)


def game_with_planted_move(seed, plant):
    """Return a game between `normal` bots, and the position of one move that is not theirs.

    That move is the first that `plant(view)` returns.
    """
    new_game = partial(Game, 2, SHORT_GAME, seed, None)
    game = new_game()
    actions = []
    planted_at = None
    while game.asked is not None:
        view = game.view(game.asked)
        action = advise(view)
        if planted_at is None and plant(view):
            planted_at = len(actions)
            action = plant(view)
        actions.append(action)
        game.apply(action)
    return ReviewedGame(new_game, actions), planted_at
