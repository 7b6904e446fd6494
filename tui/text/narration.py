"""Turns the game's events into sentences, for the log, plain mode and replays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, assert_never

from anthill import events as ev
from anthill.actions import Accept, Ask, Defend, Offer
from anthill.board import square_name
from anthill.phases.event import RAIN_PENALTY
from anthill.view import NOBODY
from net.session import StandingOrder
from tui.text import words
from tui.text.changes import Recap

# The verbs whose third person is not made by adding an "s".
_THIRD_PERSON = {"be": "is", "do": "does", "hatch": "hatches", "march": "marches"}


class Tone(Enum):
    """The kind of a log line, which decides how it is styled and whether it is animated."""

    TURN = auto()  # a turn's heading
    QUIET = auto()  # routine, such as a draw
    NEWS = auto()  # a notable game event, which is highlighted briefly
    DETAIL = auto()  # a consequence of the NEWS line before it
    TABLE_NOTICE = auto()  # the program's own message, such as that a player is away
    CHAT = auto()  # typed by a player


class SquareEffect(NamedTuple):
    """What an event did to one square."""

    square: int
    ants: int = 0  # positive if gained, negative if lost
    harmful: bool = False


class LogLine(NamedTuple):
    """One line of the game's log, with what a screen needs to colour and animate it."""

    seat: int | None  # the seat that the line is about, if any
    text: str
    tone: Tone = Tone.QUIET
    effects: tuple[SquareEffect, ...] = ()  # what the event did to each square that it affected
    is_capture_or_death: bool = False
    event: ev.Event | None = None  # the event reported, less anything hidden from the reader
    is_typed: bool = False  # a person typed it, unlike a report that the chat missed somebody

    @property
    def sentence(self) -> str:
        """The text, with a capital letter if it starts with "you". A name stays as it is spelt."""
        if not self.is_typed and self.text.startswith(("you ", "your ")):
            return words.capitalised(self.text)
        return self.text


@dataclass(frozen=True)
class Narrator:
    """Names the players in sentences. It always uses the name, so each line can be read alone."""

    names: Sequence[str]

    def heading(self, turn: ev.TurnBegan) -> str:
        """Return the line that starts a turn."""
        return f"Round {turn.round}: {self.names[turn.seat]}"

    def is_reader(self, seat: int) -> bool:
        """Return whether this player is addressed as "you"."""
        return False

    def name(self, seat: int) -> str:
        """Return the player's name, as it is written inside a sentence."""
        return self.names[seat]

    def subject(self, seat: int) -> str:
        """Return the player's name, as it is written at the start of a sentence."""
        return self.names[seat]

    def possessive(self, seat: int) -> str:
        """Return the word for what the player owns: "ann's"."""
        return f"{self.names[seat]}'s"

    def verb(self, seat: int, verb: str) -> str:
        """Conjugate a verb for the player: "hatch" becomes "hatches"."""
        return _THIRD_PERSON.get(verb, f"{verb}s")

    def clause(self, seat: int, verb: str) -> str:
        """Return the player's name and the conjugated verb: "ann hatches"."""
        return f"{self.name(seat)} {self.verb(seat, verb)}"


@dataclass(frozen=True)
class SecondPersonNarrator(Narrator):
    """The narrator of the screen's log, which addresses the player in the seat `me` as "you"."""

    me: int = NOBODY

    def heading(self, turn: ev.TurnBegan) -> str:
        return f"{self.subject(turn.seat)}, round {turn.round}"

    def is_reader(self, seat: int) -> bool:
        return seat == self.me

    def name(self, seat: int) -> str:
        return "you" if seat == self.me else self.names[seat]

    def subject(self, seat: int) -> str:
        return "You" if seat == self.me else self.names[seat]

    def possessive(self, seat: int) -> str:
        return "your" if seat == self.me else super().possessive(seat)

    def verb(self, seat: int, verb: str) -> str:
        if seat != self.me:
            return super().verb(seat, verb)
        return "are" if verb == "be" else verb


class Log(NamedTuple):
    """The game's log, as one seat sees it at one moment.

    Lines are normally only appended. When earlier ones have to change, as after an undo, the log
    is rebuilt under a new `edition` number.
    """

    lines: tuple[LogLine, ...] = ()
    edition: int = 0
    first_news: int = 0  # the index of the first line that was added after the last rebuild
    chat: tuple[LogLine, ...] = ()  # every chat line, from all editions
    recap: Recap = Recap()  # how the board has changed since the player's last move
    narrator: Narrator = Narrator(())  # the narrator that wrote the lines

    def since(self, earlier: "Log") -> tuple[LogLine, ...]:
        """Return the lines that are new to someone who has read `earlier`."""
        if earlier.edition == self.edition:
            return self.lines[len(earlier.lines) :]
        return self.lines[self.first_news :]


def describe_offer(offer: Offer) -> str:
    """Say what an offer gives and asks for: "Dig 2 for a Breed 5 or better"."""
    cards = words.cards(offer.cards)
    if offer.kind is None:
        return f"{cards} as a gift"
    return f"{cards} for a {offer.kind} {offer.level} or better"


def narrate(event: ev.Event, narrator: Narrator) -> LogLine:
    """Return the log line that reports an event."""
    line = _narrate_event(event, narrator)
    ants_died = any(effect.harmful and effect.ants for effect in line.effects)
    is_capture_or_death = ants_died or isinstance(event, ev.MovedIn | ev.Eliminated)
    return line._replace(is_capture_or_death=is_capture_or_death, event=event)


def narrate_standing_order(order: StandingOrder, narrator: Narrator) -> LogLine:
    """Return the log line that says what a club did for an absent member."""
    match order.action:
        case Defend(card):
            deed = f"defends with {words.card(card)}"
        case Accept():
            deed = "accepts the gift"
        case _ if order.ask is Ask.DEFEND:
            deed = "plays no defence"
        case _:
            deed = "declines the trade"
    text = f"The club {deed} for {narrator.name(order.seat)}"
    return LogLine(order.seat, text, Tone.TABLE_NOTICE)


def _narrate_event(event: ev.Event, narrator: Narrator) -> LogLine:
    clause = narrator.clause
    match event:
        case ev.TurnBegan(seat):
            return LogLine(seat, narrator.heading(event), Tone.TURN)

        # Cards and trades
        case ev.Drew(seat, number, cards):
            drawn = words.cards(cards) if cards else words.count(number, "card")
            return LogLine(seat, f"{clause(seat, 'draw')} {drawn}")
        case ev.Shuffled():
            return LogLine(None, "The discards are shuffled into a new deck")
        case ev.Discarded(seat, cards):
            return LogLine(seat, f"{clause(seat, 'discard')} {words.cards(cards)}")
        case ev.Offered(seat, rival, offer):
            terms = describe_offer(offer) if offer else "a trade"
            return LogLine(seat, f"{clause(seat, 'offer')} {narrator.name(rival)} {terms}")
        case ev.Traded():
            return _narrate_trade(event, narrator)
        case ev.Declined(seat, ask):
            if ask is Ask.CALL:
                return LogLine(seat, f"{clause(seat, 'want')} to play on", Tone.NEWS)
            if ask is Ask.MOVE_IN:
                return LogLine(seat, f"{clause(seat, 'do')} not move in")
            return LogLine(seat, f"{clause(seat, 'decline')} the trade", Tone.NEWS)

        # Income and event rolls
        case ev.Gained(seat, tokens, squares):
            if squares:
                return LogLine(seat, f"{clause(seat, 'collect')} {words.tokens(tokens)}")
            text = f"{clause(seat, 'gain')} {words.tokens_in_full(tokens)}"
            return LogLine(seat, text, Tone.DETAIL)
        case ev.Rolled(seat, roll):
            name = words.event_name(roll)
            text = f"{clause(seat, 'roll')} event {roll}: {name}"
            if name == "Rain":
                text += f", so Dig cards count {RAIN_PENALTY} less"
            elif name == "Double":
                text += ", which is two more rolls"
            return LogLine(seat, text, Tone.NEWS)
        case ev.FoodFell():
            return _narrate_food(event)
        case ev.Struck(squares):
            effects = tuple(SquareEffect(square, harmful=True) for square in squares)
            return LogLine(None, f"Any ants on {words.squares(squares)} die", Tone.DETAIL, effects)
        case ev.Killed(seat, square, ants):
            text = f"{clause(seat, 'lose')} {words.count(ants, 'ant')} on {square_name(square)}"
            return LogLine(seat, text, Tone.DETAIL, (SquareEffect(square, -ants, harmful=True),))
        case ev.Spared(seat):
            return LogLine(seat, f"{narrator.possessive(seat)} last stack is spared", Tone.DETAIL)
        case ev.RainStopped():
            return LogLine(None, "The rain stops")

        # Fighting
        case ev.Attacked(seat, _, attack):
            target = square_name(attack.target)
            text = f"{clause(seat, 'attack')} {target} with {words.card(attack.card)}"
            effects = (SquareEffect(attack.source), SquareEffect(attack.target, harmful=True))
            return LogLine(seat, text, Tone.NEWS, effects)
        case ev.Fought():
            return _narrate_fight(event, narrator)
        case ev.Overran():
            return _narrate_overrun(event, narrator)
        case ev.MovedIn(seat, squares, emptied):
            text = f"{clause(seat, 'take')} {words.line(squares)}"
            if emptied is not None:
                text += f", leaving {square_name(emptied)} empty"
            effects = tuple(SquareEffect(square, ants=1) for square in squares)
            return LogLine(seat, text, Tone.NEWS, effects)
        case ev.Marched():
            return _narrate_march(event, narrator)

        # Hatching and scouting
        case ev.Hatched():
            return _narrate_hatching(event, narrator)
        case ev.Regrouped(seat):
            return LogLine(seat, f"{clause(seat, 'draw')} extra cards instead of hatching")
        case ev.OpenedLarder(seat, food):
            return LogLine(seat, f"{narrator.subject(seat)} must spend {food} spare Food on cards")

        # The end
        case ev.Called(seat):
            return LogLine(seat, f"{clause(seat, 'propose')} to end the game now")
        case ev.Eliminated(seat, conceded):
            if conceded:
                return LogLine(seat, clause(seat, "concede"), Tone.NEWS)
            return LogLine(seat, f"{clause(seat, 'be')} out", Tone.NEWS)
        case ev.Ended():
            return LogLine(None, words.result(event, narrator.names), Tone.NEWS)
        case _:
            assert_never(event)


def _narrate_food(fell: ev.FoodFell) -> LogLine:
    noun = "slab" if len(set(fell.slabs)) == 1 else "slabs"
    on_slabs = f"on the {noun} at {words.squares(fell.slabs)}"
    if not fell.squares:
        return LogLine(None, f"The Food falls {on_slabs}, and is lost", Tone.DETAIL)

    squares_by_amount: dict[int, list[int]] = {}
    for square, times in Counter(fell.squares).items():  # a square may be rolled more than once
        squares_by_amount.setdefault(times * fell.amount, []).append(square)
    least, *larger_amounts = sorted(squares_by_amount)
    text = f"{least} Food lands on {words.squares(squares_by_amount[least])}"
    for amount in larger_amounts:
        text += f", and {amount} on {words.squares(squares_by_amount[amount])}"
    if fell.slabs:
        text += f". What falls {on_slabs} is lost"
    effects = tuple(SquareEffect(square) for square in fell.squares)
    return LogLine(None, text, Tone.DETAIL, effects)


def _narrate_trade(trade: ev.Traded, narrator: Narrator) -> LogLine:
    offered = words.count(trade.gave, "card")
    offerer = narrator.name(trade.seat)
    gives = f"{narrator.clause(trade.rival, 'give')} {offerer}"
    if trade.payment:
        text = f"{gives} {words.card(trade.payment)} in exchange for {offered}"
    elif trade.got:  # the reader is not in the trade, so may not see the card
        text = f"{gives} {words.count(trade.got, 'card')} in exchange for {offered}"
    else:
        text = f"{narrator.clause(trade.rival, 'accept')} {offered} from {offerer} as a gift"
    return LogLine(trade.rival, text, Tone.NEWS)


def _narrate_fight(fight: ev.Fought, narrator: Narrator) -> LogLine:
    defender = fight.rival
    text = f"{narrator.clause(defender, 'lose')} {words.count(fight.killed, 'ant')}"
    if fight.answer:
        text += f", and {narrator.verb(defender, 'kill')} {fight.lost}"
        text += f" by defending with {words.card(fight.answer)}"
    effects = (
        SquareEffect(fight.attack.source, -fight.lost, harmful=fight.lost > 0),
        SquareEffect(fight.attack.target, -fight.killed, harmful=True),
    )
    return LogLine(defender, text, Tone.NEWS, effects)


def _narrate_overrun(overrun: ev.Overran, narrator: Narrator) -> LogLine:
    squares = words.line(square for square, _ in overrun.stacks)
    killed = sum(ants for _, ants in overrun.stacks)
    text = (
        f"{narrator.clause(overrun.seat, 'overrun')} {squares}: "
        f"{narrator.clause(overrun.rival, 'lose')} {killed} more"
    )
    effects = tuple(SquareEffect(square, -ants, harmful=True) for square, ants in overrun.stacks)
    return LogLine(overrun.seat, text, Tone.NEWS, effects)


def _narrate_march(marched: ev.Marched, narrator: Narrator) -> LogLine:
    arrivals = Counter(target for _, target in marched.march.steps)
    moved = words.count(arrivals.total(), "ant")
    text = f"{narrator.clause(marched.seat, 'march')} {moved} to {words.squares(arrivals)}"
    effects = tuple(SquareEffect(square, ants) for square, ants in arrivals.items())
    return LogLine(marched.seat, text, Tone.NEWS, effects)


def _narrate_hatching(hatched: ev.Hatched, narrator: Narrator) -> LogLine:
    meld = hatched.meld
    text = f"{narrator.clause(hatched.seat, 'hatch')} {words.count(hatched.ants, 'ant')}"
    if any(meld.tokens):
        text += f" with {words.count(sum(meld.tokens), 'token')}"
    if meld.places:
        text += f": {words.places_in_full(meld.places)}"
    effects = tuple(SquareEffect(square, ants) for square, ants in meld.places)
    return LogLine(hatched.seat, text, Tone.NEWS, effects)
