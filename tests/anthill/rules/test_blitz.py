"""The four rules of `blitz`: by example, and then in seeded games against a second reading."""

from collections import Counter
from random import Random

import pytest

from anthill import Accept, Ask, Defend, Discard, Game, Meld, Options, Pass, insight
from anthill import events as ev
from anthill.bots import LEVELS
from anthill.hashing import state_hash
from anthill.state import Phase
from tests.support.arranged_game import Table, attack, card, cards, only
from tests.support.positions import BLITZ_RULES, check_pieces

LINE = {"b1": 2, "c1": 1, "d1": 3, "e1": 1, "h8": 1}


def after_attack(level, ours=10, theirs=LINE, answer=None, third=(), **options):
    hands = [f"fight {level}", f"fight {answer}" if answer else "dig 1"]
    table = Table({"a1": ours, "a8": 1}, theirs, *third, hands=hands, overrun=True, **options)
    table.play(Discard(), attack("a1", "b1", level))
    table.play(Defend(card(f"fight {answer}")) if answer else Pass())
    return table


@pytest.mark.parametrize(
    ("level", "left"),
    [(2, "c1 d1 e1"), (3, "d1 e1"), (5, "d1 e1"), (6, "e1"), (7, ""), (10, "")],
)
def test_spare_strength_clears_each_next_stack_that_it_can_kill_whole(level, left):
    assert after_attack(level).stacks(1) == {name: LINE[name] for name in [*left.split(), "h8"]}


def test_it_stops_at_a_gap_and_at_another_colony():
    theirs = {"b1": 1, "d1": 1, "b2": 1}
    assert after_attack(9, theirs=theirs).stacks(1) == {"d1": 1, "b2": 1}
    table = after_attack(9, theirs=theirs, third=[{"c1": 1}])
    assert (table.stacks(1), table.stacks(2)) == ({"d1": 1, "b2": 1}, {"c1": 1})


def test_it_does_not_wrap_round_the_edge():
    table = Table({"g1": 9}, {"h1": 1, "a2": 1}, hands=["fight 9", "dig 1"], overrun=True)
    table.play(Discard(), attack("g1", "h1", 9), Pass())
    assert table.stacks(1) == {"a2": 1}


def test_an_answer_that_kills_the_attacker_does_not_shorten_the_line():
    table = after_attack(4, ours=4, theirs={"b1": 3, "c1": 1, "h8": 1}, answer=3)
    assert table.stacks(1) == {"h8": 1}
    table.play(Accept())
    assert table.stacks(0) == {"b1": 1, "a8": 1}  # a lone survivor takes the first


def test_moving_in_takes_the_nearest_squares_and_leaves_one_behind():
    table = after_attack(3, ours=3, theirs={"b1": 1, "c1": 1, "d1": 1, "h8": 1})
    table.play(Accept())
    assert table.stacks(0) == {"a1": 1, "b1": 1, "c1": 1, "a8": 1}


def test_a_colony_is_out_after_the_whole_line():
    assert after_attack(3, theirs={"b1": 2, "c1": 1}).game.winners == (0,)


def test_a_game_imagined_from_a_view_keeps_the_cleared_line():
    table = after_attack(7)
    twin = Game.from_view(table.game.view(0), Random(1))
    twin.apply(Accept())
    table.play(Accept())
    assert twin.state.ants == table.state.ants
    assert len(table.stacks(0)) == 6


def test_a_cleared_line_is_hashed():
    table = after_attack(7)
    before = state_hash(table.state)
    table.state.overrun = ()
    assert state_hash(table.state) != before


def test_the_squares_that_could_fall_count_a_rivals_overrun():
    stacks = {"b1": 1, "c1": 1, "d1": 4, "e1": 1}, {"a1": 5}
    assert insight.squares_at_risk(Table(*stacks).game.view(0)) == [1]
    assert insight.squares_at_risk(Table(*stacks, overrun=True).game.view(0)) == [1, 2]


def test_a_meld_of_nothing_is_a_meld():
    table = Table(hands=["forage 1,dig 1,breed 1"], regroup=True)
    table.roll(18)  # Rain
    assert not only(ev.Regrouped, table.play(Meld(cards("forage 1,dig 1,breed 1"), (0, 0, 0))))


def test_a_full_larder_buys_only_the_cards_that_there_are():
    table = Table(larder=True)
    table.state.colonies[0].tokens = (30, 0, 0)
    table.state.deck = table.state.deck[:2]
    table.turn()
    assert (table.tokens(0), len(table.hand(0))) == ((22, 0, 0), 2)


def cleared_line(view):
    """Work out the squares that an attack clears, from ranks and files instead of masks."""
    rank, file = divmod(view.attack.target, 8)
    from_rank, from_file = divmod(view.attack.source, 8)
    up = rank - from_rank
    across = file - from_file
    strength = view.attack.card.level
    line = []
    while 0 <= rank < 8 and 0 <= file < 8:
        square = 8 * rank + file
        strength -= view.ants[square]
        if view.owner(square) != view.seat or strength < 0:
            break
        line.append(square)
        if not view.options.overrun:
            break
        rank += up
        file += across
    return line


@pytest.mark.parametrize("also", [{}, {"march": True, "long_fights": True}], ids=["alone", "faq"])
@pytest.mark.parametrize("rules", [*([rule] for rule in BLITZ_RULES), BLITZ_RULES], ids="+".join)
def test_each_rule_holds_in_seeded_games_and_only_when_it_is_on(rules, also):
    options = Options(rounds=18, grace=True, **also, **dict.fromkeys(rules, True))
    seen = Counter()
    for seed in range(4):
        check_game(2 + seed % 3, options, seed, seen)
    assert {rule for rule in BLITZ_RULES if seen[rule]} == set(rules)


def check_game(players, options, seed, seen):
    turn = {}

    def note(state):
        colony = state.colonies[state.turn]
        spare = len(state.deck) + len(state.discard)
        if state.phase is Phase.SETUP:
            assert {len(c.hand) for c in state.colonies} == {7 * options.opening_hand}
            seen["opening_hand"] += len(colony.hand)
        elif state.phase is Phase.NEST:
            found = sum(food for square, food in enumerate(state.food) if colony.held >> square & 1)
            drawn = min(2, spare) if options.regroup and not turn.pop("melded", False) else 0
            food = colony.tokens[0] + found
            bought = 0
            while options.larder and food >= 8 and drawn + bought < spare:
                food -= 4
                bought += 1
            turn["expected"] = food, len(colony.hand) + drawn + bought
            seen.update(regroup=drawn, larder=bought)
        elif state.phase is Phase.SCOUT:
            assert (colony.tokens[0], len(colony.hand)) == turn.pop("expected")

    game = Game(players, options, seed, on_phase=note)
    rng = Random(seed)
    line = []
    bots = [LEVELS[level](rng) for level in ("normal", "normal", "normal", "random")]
    while game.asked is not None:
        view = game.view(game.asked)
        action = rng.choice(bots).choose(view)
        turn["melded"] = isinstance(action, Meld)
        events = game.apply(action)
        ants = list(view.ants)
        check_pieces(game.state)
        if view.ask is Ask.DEFEND:
            line = cleared_line(view)
            fought = view.attack
            ants[fought.target] -= min(fought.card.level, ants[fought.target])
            if isinstance(action, Defend):
                ants[fought.source] -= min(ants[fought.source], action.card.level)
            for square in line:
                ants[square] = 0
            seen["overrun"] += len(line) > 1
            assert bool(only(ev.Overran, events)) == (len(line) > 1)
        elif view.ask is Ask.MOVE_IN and action == Accept():
            for square in line[: max(1, ants[view.attack.source] - 1)]:
                ants[square] = 1
                ants[view.attack.source] -= 1
        else:
            continue
        assert game.state.ants == ants
