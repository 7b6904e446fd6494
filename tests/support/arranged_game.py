"""A game arranged by hand, with loaded dice, for testing one rule at a time."""

from collections import deque

import pytest

from anthill.actions import Accept, Ask, Attack, Call, Discard, IllegalActionError, Offer, Pass
from anthill.board import Yard, parse_square, square_name, squares_in
from anthill.cards import DECK, Card, Kind
from anthill.chance import Chance
from anthill.events import TurnBegan
from anthill.game import Game
from anthill.hashing import state_hash
from anthill.options import Options

# Rolls on the event table.
PESTICIDES = 3
GOOD_LUCK = 5
EARTHWORM = 8
SPIDER = 9
SPRING = 14
DOUBLE = 16
RAIN = 18

FAR_AWAY = "e5"  # no test puts anything here


def card(name):
    """Return the card with a name such as "dig 7"."""
    kind, level = name.split()
    return Card.of(Kind[kind.upper()], int(level))


def cards(names):
    return tuple(card(name) for name in names.split(",") if name)


def mask(names):
    return sum(1 << parse_square(name) for name in names.split())


def names(squares):
    return {square_name(square) for square in squares_in(squares)}


def attack(source, target, level):
    return Attack(parse_square(source), parse_square(target), Card.of(Kind.FIGHT, level))


def only(kind, events):
    """Return the events of one type. They are tuples, so different types can compare equal."""
    return [event for event in events if type(event) is kind]


class Dice(Chance):
    """Plays a script of rolls (numbers) and squares (names), and draws the lowest card.

    Past the end of the script, every event is an Earthworm that nobody is near.
    """

    def __init__(self, *script):
        super().__init__(b"loaded")
        self.script = deque(script)
        self.sides = []

    def below(self, bound):
        return 0

    def roll(self, sides):
        self.sides.append(sides)
        roll = self.script.popleft() if self.script else EARTHWORM
        assert 1 <= roll <= sides
        return roll

    def square(self):
        return parse_square(self.script.popleft() if self.script else FAR_AWAY)


class Table:
    """The first Worker decision of a game, with these stacks and hands and a bare yard."""

    def __init__(self, *stacks, hands=(), first=0, yard=None, **options):
        stacks = stacks or ({"a1": 10}, {"h8": 10})
        self.phases = []
        self.game = Game(len(stacks), Options(**options), b"table", first, self._note)
        self.phases.clear()
        self.events = []
        self.dice = Dice()
        self.state = self.game.state
        state = self.state
        state.chance = self.dice
        state.yard = Yard(**{terrain: mask(at) for terrain, at in (yard or {}).items()})
        state.ants = [0] * 64
        for seat, colony in enumerate(state.colonies):
            colony.held = 0
            colony.hand = sorted(cards(hands[seat])) if seat < len(hands) else []
            for name, ants in stacks[seat].items():
                state.add_ants(seat, parse_square(name), ants)
        dealt = {card for colony in state.colonies for card in colony.hand}
        state.deck = [card for card in DECK if card not in dealt]

    def _note(self, state):
        self.phases.append((state.turn, str(state.phase)))

    def play(self, *actions):
        events = [event for action in actions for event in self.game.apply(action)]
        self.events += events
        return events

    def refuses(self, action, reason):
        """Assert that an action is refused for this reason, and changes nothing."""
        before = state_hash(self.state)
        with pytest.raises(IllegalActionError, match=reason):
            self.game.apply(action)
        assert state_hash(self.state) == before

    def roll(self, *script):
        """End the Worker phase, and have the Event phase use exactly these dice."""
        self.dice.script.extend(script)
        events = self.play(Discard(tuple(self.hand(self.state.turn)[7:])))
        assert not self.dice.script
        return events

    def finish_turn(self):
        events = []
        while self.state.ask not in (Ask.WORK, None):
            events += self.play(Pass())
        return events

    def turn(self, *script):
        return self.roll(*script) + self.finish_turn()

    def turns(self, count):
        """Play quiet turns, and return the seat and round of each turn that followed one."""
        events = [event for _ in range(count) for event in self.turn()]
        return [tuple(event) for event in only(TurnBegan, events)]

    @property
    def waiting(self):
        return self.state.asked, self.state.ask

    def hand(self, seat):
        return tuple(self.state.colonies[seat].hand)

    def tokens(self, seat):
        return self.state.colonies[seat].tokens

    def stacks(self, seat):
        held = squares_in(self.state.colonies[seat].held)
        return {square_name(square): self.state.ants[square] for square in held}

    def food(self):
        return {square_name(square): food for square, food in enumerate(self.state.food) if food}


def corners(players, **settings):
    """Return a table with ten ants in a corner for each player."""
    return Table(*[{name: 10} for name in ("a1", "a8", "h8", "h1")[:players]], **settings)


def table_at(ask, players=3, **options):
    """Seat 0's first turn, played up to one kind of decision. Seat 1 is its rival."""
    stacks = [{"a1": 10, "a2": 1}, {"b1": 3, "c1": 1}, {"h8": 10}, {"h1": 10}]
    hands = ["forage 3,dig 7,breed 8,fight 1,fight 3", "dig 2,fight 2"]
    table = Table(*stacks[:players], hands=hands, long_fights=True, **options)
    moves_to_reach = {
        Ask.WORK: [],
        Ask.TRADE: [Offer(1, cards("forage 3"), Kind.DIG)],
        Ask.CALL: [Call()],
        Ask.FIGHT: [Discard()],
        Ask.DEFEND: [Discard(), attack("a1", "b1", 1)],
        Ask.PRESS: [Discard(), attack("a1", "b1", 1), Pass()],
        Ask.MOVE_IN: [Discard(), attack("a1", "b1", 3), Pass()],
        Ask.NEST: [Discard(), attack("a1", "b1", 3), Pass(), Accept()],
    }
    table.play(*moves_to_reach[ask])
    assert table.state.ask is ask
    return table
