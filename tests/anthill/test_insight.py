from functools import partial
from itertools import chain, combinations

from anthill import Accept, Ask, Card, Kind, Offer, Options, Pass, insight
from anthill.bots.normal import advise
from anthill.bots.proposals import propose
from anthill.events import Fought
from anthill.game import Game
from anthill.insight import squares_at_risk
from anthill.phases import event as event_phase
from anthill.state import Phase
from anthill.view import view_of
from tests.support.positions import decisions

QUICK = Options(rounds=25, grace=True)


def test_no_square_falls_to_an_attack_that_was_not_marked():
    falls = 0
    for seed in range(10):
        marked = {}
        for game, view in decisions(seed, QUICK, "normal", players=2):
            for event in game.state.events:
                if isinstance(event, Fought) and not view.ants[event.attack.target]:
                    falls += 1
                    assert event.attack.target in marked[event.rival]
            if view.ask is Ask.WORK:  # the rival's last look was just before this draw
                rival = 1 - view.seat
                marked[rival] = insight.squares_at_risk(game.view(rival))
    assert falls > 50


def test_the_odds_of_an_answer_count_every_hand_that_the_defender_could_hold():
    view = next(
        view
        for _, view in decisions(1, QUICK, "normal", players=2)
        if view.ask is Ask.FIGHT
        and view.attacks()
        and len(insight.unseen_cards(view)) < 18
        and 0 < insight.risk_of(view, view.attacks()[0]).chance < 1
    )
    attack = view.attacks()[0]
    hands = combinations(insight.unseen_cards(view), view.colonies[1 - view.seat].hand_size)
    answers = [view._replace(hand=hand).fighters(attack.target) for hand in hands]
    risk = insight.risk_of(view, attack)
    assert abs(risk.chance - sum(map(bool, answers)) / len(answers)) < 1e-9
    assert risk.worst == max(card for cards in answers for card in cards)


def test_proposals_are_legal_and_keep_the_card_that_the_front_can_play():
    mattered = 0
    games = [decisions(seed, QUICK, "easy") for seed in range(5)]
    for game, view in chain(*games):
        action = propose(view)
        ready = insight.playable_at_front(view)
        if view.ask is Ask.WORK and ready:
            assert ready[-1] not in action.cards
            mattered += ready[-1] in advise(view).cards
        game.copy().apply(action)
    assert mattered


def test_only_a_gift_is_proposed_for_accepting():
    def answer(hand, offer):
        _, view = next(decisions(1))
        return propose(view._replace(ask=Ask.TRADE, hand=tuple(sorted(hand)), offer=offer))

    dig = partial(Card.of, Kind.DIG)
    fight = partial(Card.of, Kind.FIGHT)
    assert answer([fight(9)], Offer(0, (dig(2), dig(3)), Kind.FIGHT)) == Pass()
    assert answer([fight(2), fight(9)], Offer(0, (dig(7),), Kind.FIGHT)) == Pass()
    assert answer([], Offer(0, (dig(1),))) == Accept()


def test_nothing_is_at_risk_at_the_games_last_move():
    view = next(
        v for _, v in decisions(3, QUICK, "normal", 2) if v.ask is Ask.NEST and squares_at_risk(v)
    )
    assert not squares_at_risk(view._replace(round=25, first=1 - view.seat))
    assert squares_at_risk(view._replace(round=25, first=view.seat))


def test_a_kept_meld_is_counted_with_the_tokens_and_rain_that_it_will_meet(monkeypatch):
    def rain_once_and_nothing_else(state):
        if (state.round, state.turn) == (6, 1):
            state.rain = state.turn

    monkeypatch.setattr(event_phase, "_roll", rain_once_and_nothing_else)
    ends = []
    game = Game(
        3,
        Options(rounds=12, grace=True, even_yard=True),
        seed=2,
        on_phase=lambda state: ends.append(state.copy()),
    )
    while game.asked is not None:
        game.apply(advise(game.view(game.asked)))
    seen = set()
    for n, end in enumerate(ends):
        for seat in range(3) if end.phase in (Phase.WORKER, Phase.FIGHT, Phase.NEST) else ():
            # Nothing pays between the end of a seat's fights and its hatching.
            then = next((e for e in ends[n:] if (e.turn, e.phase) == (seat, Phase.FIGHT)), None)
            if then is None or (end.rain is None and then.rain is not None):
                continue
            now = view_of(end, seat)
            then = view_of(then, seat)
            if now.colonies[seat].held == then.colonies[seat].held:
                foreseen = insight.view_at_next_meld(now)
                assert (foreseen.tokens, foreseen.rain) == (then.tokens, then.rain)
                seen.add((now.rain, then.rain, now.tokens == then.tokens))
    assert {(True, True, False), (True, False, False), (False, False, True)} <= seen
