from collections import Counter
from statistics import mean

import pytest

from anthill import Game, Options, advise
from anthill.events import Ending
from anthill.phases.setup import start_values


def test_fair_is_quick_with_an_even_yard_and_mercy():
    fair = Options(rounds=20, grace=True, fair_start=True, even_yard=True, mercy=True)
    assert Options().with_preset("fair", 3) == fair


@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_even_yard_is_far_more_even(players):
    def spread(seed, **options):
        state = Game(players, Options(fair_start=True, **options), seed).state
        worths = start_values([colony.held for colony in state.colonies], state.yard)
        return max(worths) - min(worths)

    even = mean(spread(seed, even_yard=True) for seed in range(20))
    usual = mean(spread(seed, even_yard=False) for seed in range(20))
    assert even < usual / 2


def test_mercy_ends_a_game_when_round_8_or_a_later_one_ends_with_a_lead_of_20():
    endings = Counter()
    for seed in range(30):
        leads = {}

        def note(state, leads=leads):
            *_, second, first = sorted(colony.held.bit_count() for colony in state.colonies)
            leads[state.round] = first - second

        game = Game(2, Options(rounds=25, grace=True, mercy=True), seed, on_phase=note)
        while game.asked is not None:
            events = game.apply(advise(game.view(game.asked)))
        due = [number for number, lead in leads.items() if number >= 8 and lead >= 20]
        assert game.state.round == min([*due, 25])
        assert game.state.turn != game.state.first
        endings[events[-1].ending] += 1
    assert endings.keys() == {Ending.MERCY, Ending.ROUNDS}
