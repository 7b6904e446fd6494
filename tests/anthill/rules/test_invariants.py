"""What holds at every decision of seeded random games, under every mix of options."""

from dataclasses import fields, is_dataclass, replace
from itertools import product
from random import Random
from typing import get_args

import pytest

from anthill import actions as do
from anthill.actions import Action, Ask, IllegalActionError
from anthill.bots.normal import NormalBot
from anthill.bots.random import RandomBot
from anthill.cards import DECK, Card, Kind
from anthill.chance import seed_from
from anthill.events import Drew
from anthill.game import Game
from anthill.hashing import state_hash
from anthill.options import Options
from anthill.view import NOBODY, as_seen_by
from tests.support.arranged_game import table_at
from tests.support.positions import BLITZ_RULES, check_pieces

SWITCHES = ("march", "long_fights", "grace", "fair_start")
MIXES = [dict(zip(SWITCHES, on, strict=True)) for on in product((False, True), repeat=4)]
for mix in MIXES[2::3]:
    mix |= dict.fromkeys(BLITZ_RULES, True)
each_mix = pytest.mark.parametrize("number", range(len(MIXES)))


def new_game(number):
    """Sixteen games in a row cover every mix of switches; one in five has no round limit."""
    options = Options(rounds=25 if number % 5 else None, **MIXES[number % len(MIXES)])
    return Game(2 + number % 3, options, seed_from(number))


def decisions(game, number, limit=300):
    """Yield the next action, for the caller to apply.

    The normal bot brings colonies into contact, the random one tries everything, and now and
    then a seat calls the game or concedes, which neither would.
    """
    rng = Random(number)
    bots = [NormalBot(rng), RandomBot(rng)]
    for _ in range(limit):
        state = game.state
        luck = rng.random()
        if state.ask is None:
            return
        if luck < 0.002:
            yield do.Concede()
        elif luck < 0.03 and state.ask is Ask.WORK and not state.called:
            yield do.Call()
        elif luck < 0.8 and state.ask is Ask.CALL:
            yield do.Pass()
        else:
            yield rng.choice(bots).choose(game.view(state.asked))


def cards_in(thing):
    if isinstance(thing, Card):
        return {thing}
    if is_dataclass(thing):
        thing = [getattr(thing, field.name) for field in fields(thing)]
    if isinstance(thing, tuple | list):
        return set().union(*[cards_in(part) for part in thing if type(part) is not int])
    return set()


@each_mix
def test_forty_cards_no_ants_on_slabs_and_masks_that_match_the_ants(number):
    game = new_game(number)
    for action in decisions(game, number):
        game.apply(action)
        check_pieces(game.state)


@each_mix
def test_views_and_events_show_a_seat_no_card_hidden_from_it(number):
    game = new_game(number)
    state = game.state
    seats = [NOBODY, *range(len(state.colonies))]

    def open_to(seat):
        known = set(state.discard) | cards_in(state.attack)
        if seat != NOBODY:
            known |= set(state.colonies[seat].hand)
        if state.offer and seat == state.offer.rival:
            known |= set(state.offer.cards)
        return known

    for action in decisions(game, number, limit=150):
        before = {seat: open_to(seat) for seat in seats}
        is_trade = state.ask is Ask.TRADE or type(action) is do.Offer
        played = set() if is_trade else cards_in(action)
        events = game.apply(action)
        for seat in seats:
            known = open_to(seat)
            assert cards_in(game.view(seat)) <= known
            for event in events:
                seen = cards_in(as_seen_by(event, {seat}))
                if type(event) is Drew:  # a public discard may be redrawn, in secret
                    assert len(seen) == event.number * (seat == event.seat)
                else:
                    assert seen <= before[seat] | known | played


def redeal(game, seat, rng):
    """A copy of the game, with the cards that the seat cannot see dealt afresh."""
    twin = game.copy()
    state = twin.state
    offered = set(state.offer.cards) if state.offer else set()
    piles = [state.deck] + [c.hand for s, c in enumerate(state.colonies) if s != seat]
    hidden = [card for pile in piles for card in pile if card not in offered]
    rng.shuffle(hidden)
    for pile in piles:
        pile[:] = sorted(card if card in offered else hidden.pop() for card in pile)
    return twin


@each_mix
def test_who_is_asked_next_does_not_depend_on_hidden_cards(number):
    game = new_game(number)
    rng = Random(number)
    for action in decisions(game, number, limit=120):
        seat = game.state.asked
        twin = redeal(game, seat, rng)
        assert twin.view(seat) == game.view(seat)
        game.apply(action)
        twin.apply(action)
        assert (twin.state.asked, twin.state.ask) == (game.state.asked, game.state.ask)


@pytest.mark.parametrize("ask", [Ask.FIGHT, Ask.DEFEND, Ask.PRESS, Ask.TRADE, Ask.NEST])
def test_a_seat_is_asked_even_if_none_of_its_cards_would_do(ask):
    table = table_at(Ask.WORK)
    ours, theirs = table.state.colonies[:2]
    ours.hand = list(DECK[:3])
    theirs.hand = [DECK[3]]
    attack = do.Attack(0, 1, DECK[30])
    if ask in (Ask.DEFEND, Ask.PRESS):
        ours.hand.append(attack.card)
    moves_to_reach = {
        Ask.FIGHT: [do.Discard()],
        Ask.DEFEND: [do.Discard(), attack],
        Ask.PRESS: [do.Discard(), attack, do.Pass()],
        Ask.TRADE: [do.Offer(1, DECK[:1], Kind.FIGHT, 10)],
        Ask.NEST: [do.Discard(), do.Pass()],
    }
    table.play(*moves_to_reach[ask])
    assert table.state.ask is ask


def junk(view, legal, rng):
    """An action of any kind with wild fields, or a legal one with a single wild field."""

    def number():
        return rng.choice([-(2**64), -64, -1, 0, 1, 2, 3, 11, 64, 2**64, rng.randrange(64)])

    def card():
        return rng.choice([*view.hand, rng.choice(DECK), None, -1, 40, rng.randrange(40)])

    def square():
        return rng.choice([number(), rng.choice(view.sites())])

    def some(make):
        return tuple(make() for _ in range(rng.randrange(5)))

    makers = {
        "card": card,
        "cards": lambda: some(card),
        "rival": number,
        "kind": lambda: rng.choice([None, *Kind, -1, 4, "dig"]),
        "level": number,
        "source": square,
        "target": square,
        "steps": lambda: some(lambda: (square(), square())),
        "tokens": lambda: rng.choice([some(number), (number(), number(), number())]),
        "places": lambda: some(lambda: (square(), number())),
    }
    if fields(legal) and rng.random() < 0.5:
        name = rng.choice(fields(legal)).name
        return replace(legal, **{name: makers[name]()})
    kind = rng.choice([kind for kind in get_args(Action) if kind is not do.Concede])
    return kind(*[makers[field.name]() for field in fields(kind)])


def test_an_illegal_action_gives_a_reason_and_changes_nothing():
    refused = set()
    for number in range(len(MIXES)):
        game = new_game(number)
        rng = Random(number)
        for legal in decisions(game, number, limit=250):
            state = game.state
            view = game.view(game.state.asked)
            before = state_hash(state)
            for _ in range(6):
                action = junk(view, legal, rng)
                try:
                    game.apply(action)
                except IllegalActionError as error:
                    assert str(error).endswith(".")
                    assert " " in str(error)
                    assert state_hash(state) == before, action
                    refused |= {view.ask, type(action)}
                else:  # junk that happens to be legal is played
                    check_pieces(state)
                    break
            else:
                game.apply(legal)
    assert refused == {*Ask, *get_args(Action)} - {do.Concede}


@pytest.mark.parametrize("ask", Ask)
def test_what_is_not_an_action_is_refused(ask):
    table = table_at(ask)
    for thing in (None, 0, "pass", (), do.Pass):
        table.refuses(thing, "not possible")


def bot_moves(bot, games):
    """Every pair of decision and answer in these games. An illegal answer raises."""
    moves = set()
    for number in games:
        game = new_game(number)
        player = bot(Random(number))
        for _ in range(600):
            ask = game.state.ask
            if ask is None:
                break
            action = player.choose(game.view(game.state.asked))
            game.apply(action)
            moves.add((ask, type(action)))
    return moves


def test_the_random_bot_makes_every_move_but_conceding_and_calling():
    answers = {
        Ask.WORK: [do.Discard, do.Offer],
        Ask.TRADE: [do.Accept, do.Pass],
        Ask.FIGHT: [do.Attack, do.March, do.Pass],
        Ask.DEFEND: [do.Defend, do.Pass],
        Ask.PRESS: [do.Attack, do.Pass],
        Ask.MOVE_IN: [do.Accept, do.Pass],
        Ask.NEST: [do.Meld, do.Pass],
    }
    moves = bot_moves(RandomBot, range(48))
    assert moves == {(ask, kind) for ask in answers for kind in answers[ask]}
    assert {kind for _, kind in moves} == set(get_args(Action)) - {do.Concede, do.Call}


def test_the_normal_bot_plays_whole_games_without_an_illegal_move():
    kinds = {kind for _, kind in bot_moves(NormalBot, range(16))}
    assert kinds >= {do.Discard, do.Attack, do.Defend, do.March, do.Meld, do.Accept}


def test_the_normal_bot_has_a_legal_answer_in_positions_that_it_did_not_make():
    answered = set()
    for number in range(len(MIXES)):
        game = new_game(number)
        bot = NormalBot(Random(number))
        for action in decisions(game, number, limit=120):
            game.copy().apply(bot.choose(game.view(game.state.asked)))
            answered.add(game.state.ask)
            game.apply(action)
    assert answered == set(Ask)
