"""Events into sentences: for the log, plain mode and replays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import starmap
from typing import NamedTuple, assert_never

from anthill import events as ev
from anthill.actions import Ask, Offer
from anthill.board import square_name
from anthill.cards import Card
from anthill.phases.event import EVENTS, RAIN_PENALTY
from anthill.view import NOBODY
from tui.text import words
from tui.text.changes import Recap
from tui.text.words import count


class Tone(Enum):
    TURN = auto()  # a heading
    QUIET = auto()
    NEWS = auto()  # worth a moment on the board
    DETAIL = auto()  # belongs to the news before it
    TALK = auto()  # about the table
    CHAT = auto()


class Touch(NamedTuple):
    """What an event did to one square."""

    square: int
    ants: int = 0  # gained or lost
    harmful: bool = False


class LogLine(NamedTuple):
    seat: int | None
    text: str
    tone: Tone = Tone.QUIET
    touches: tuple[Touch, ...] = ()
    grave: bool = False  # a capture or a death
    event: ev.Event | None = None  # as the reader may see it


@dataclass(frozen=True)
class Narrator:
    """How sentences name the players. This one always says the name, to be read out alone."""

    names: Sequence[str]
    titles: bool = True  # "Defenders 5", as scripts have always read it, or else "Fight 5"

    def heading(self, turn: ev.TurnBegan) -> str:
        return f"Round {turn.round}: {self.names[turn.seat]}"

    def name(self, seat: int) -> str:
        return self.names[seat]

    def subject(self, seat: int) -> str:
        """The name at the start of a heading."""
        return self.names[seat]

    def card(self, card: Card) -> str:
        return words.title(card) if self.titles else words.card(card)

    def whose(self, seat: int) -> str:
        return f"{self.names[seat]}'s"

    def verb(self, seat: int, verb: str) -> str:
        """A verb as it goes with this player: `hatches`, or for "you", `hatch`."""
        return {"be": "is", "hatch": "hatches", "march": "marches"}.get(verb, f"{verb}s")

    def does(self, seat: int, verb: str) -> str:
        return f"{self.name(seat)} {self.verb(seat, verb)}"


@dataclass(frozen=True)
class BriefNarrator(Narrator):
    """For the screen's log: it says "you", and names cards as the hand does."""

    titles: bool = False
    me: int = NOBODY

    def heading(self, turn: ev.TurnBegan) -> str:
        return f"{self.subject(turn.seat)} · round {turn.round}"

    def subject(self, seat: int) -> str:
        return "You" if seat == self.me else self.names[seat]

    def name(self, seat: int) -> str:
        return "you" if seat == self.me else self.names[seat]

    def whose(self, seat: int) -> str:
        return "your" if seat == self.me else super().whose(seat)

    def verb(self, seat: int, verb: str) -> str:
        if seat != self.me:
            return super().verb(seat, verb)
        return "are" if verb == "be" else verb


class Log(NamedTuple):
    lines: tuple[LogLine, ...] = ()
    edition: int = 0  # a move that is undone makes a new one
    first_news: int = 0  # the lines before this were there when the edition was made
    chat: tuple[LogLine, ...] = ()  # all that has been said, in every edition
    recap: Recap = Recap()  # since the last move of the seat at the keyboard
    voice: Narrator = Narrator(())

    def since(self, earlier: "Log") -> tuple[LogLine, ...]:
        return self.lines[
            len(earlier.lines) if earlier.edition == self.edition else self.first_news :
        ]


def terms_of(offer: Offer) -> str:
    wish = "as a gift" if offer.kind is None else f"for a {offer.kind} {offer.level} or better"
    return f"{words.cards(offer.cards)} {wish}"


def narrate(event: ev.Event, voice: Narrator) -> LogLine:
    line = _sentence(event, voice)
    deaths = any(touch.harmful and touch.ants for touch in line.touches)
    return line._replace(grave=deaths or isinstance(event, ev.MovedIn | ev.Eliminated), event=event)


def _sentence(event: ev.Event, voice: Narrator) -> LogLine:
    does = voice.does
    match event:
        case ev.TurnBegan():
            return LogLine(event.seat, voice.heading(event), Tone.TURN)
        case ev.Drew(seat, number, cards):
            what = words.cards(cards) if cards else count(number, "card")
            return LogLine(seat, f"{does(seat, 'draw')} {what}")
        case ev.Shuffled():
            return LogLine(None, "The discards are shuffled")
        case ev.Discarded(seat, cards):
            return LogLine(seat, f"{does(seat, 'discard')} {words.cards(cards)}")
        case ev.Offered(seat, rival, offer):
            what = terms_of(offer) if offer else "a trade"
            return LogLine(seat, f"{does(seat, 'offer')} {voice.name(rival)} {what}")
        case ev.Traded(seat, rival, gave, got, payment):
            deal = f"{count(gave, 'card')} from {voice.name(seat)}"
            if got:
                deal += f" for {words.card(payment) if payment else count(got, 'card')}"
            return LogLine(rival, f"{does(rival, 'accept')} {deal}", Tone.NEWS)
        case ev.Declined(seat, ask):
            verb, what = ("want", "to play on") if ask is Ask.CALL else ("decline", "the trade")
            return LogLine(seat, f"{does(seat, verb)} {what}", Tone.NEWS)
        case ev.Called(seat):
            return LogLine(seat, f"{does(seat, 'propose')} to stop and score")
        case ev.Gained(seat, tokens, squares):
            verb, tone = ("collect", Tone.QUIET) if squares else ("gain", Tone.DETAIL)
            return LogLine(seat, f"{does(seat, verb)} {words.tokens(tokens)}", tone)
        case ev.Rolled(seat, roll):
            name = EVENTS[roll][0]
            rain = f" Dig cards count {RAIN_PENALTY} less" if name == "Rain" else ""
            return LogLine(seat, f"{does(seat, 'roll')} {roll}: {name}!{rain}", Tone.NEWS)
        case ev.FoodFell(squares, amount):
            text = f"{amount} Food on {' '.join(map(square_name, squares))}"
            return LogLine(None, text, Tone.DETAIL, tuple(map(Touch, squares)))
        case ev.Struck(squares):
            touches = tuple(Touch(square, harmful=True) for square in squares)
            return LogLine(None, f"It strikes {words.squares(squares)}", Tone.DETAIL, touches)
        case ev.Killed(seat, square, ants):
            text = f"{does(seat, 'lose')} {count(ants, 'ant')} on {square_name(square)}"
            return LogLine(seat, text, Tone.DETAIL, (Touch(square, -ants, True),))
        case ev.Spared(seat):
            return LogLine(seat, f"{voice.whose(seat)} last stack is spared", Tone.DETAIL)
        case ev.RainStopped():
            return LogLine(None, "The rain stops")
        case ev.Attacked(seat, _, attack):
            target, card = square_name(attack.target), voice.card(attack.card)
            text = f"{does(seat, 'attack')} {target} with {card}"
            touches = (Touch(attack.source), Touch(attack.target, harmful=True))
            return LogLine(seat, text, Tone.NEWS, touches)
        case ev.Fought(seat, rival, attack, answer, killed, lost):
            text = f"{does(rival, 'lose')} {count(killed, 'ant')}"
            if answer:
                text += f" and {voice.verb(rival, 'defend')} with {voice.card(answer)}: "
                text += f"{voice.name(seat)} {voice.verb(seat, 'lose')} {lost}"
            touches = (Touch(attack.source, -lost, lost > 0), Touch(attack.target, -killed, True))
            return LogLine(rival, text, Tone.NEWS, touches)
        case ev.Overran(seat, rival, stacks):
            dead, line = sum(ants for _, ants in stacks), words.line(s for s, _ in stacks)
            text = f"{does(seat, 'overrun')} {line}! {voice.subject(rival)} "
            text += f"{voice.verb(rival, 'lose')} {dead} more"
            touches = tuple(Touch(square, -ants, True) for square, ants in stacks)
            return LogLine(seat, text, Tone.NEWS, touches)
        case ev.MovedIn(seat, squares):
            text = f"{does(seat, 'take')} {words.line(squares)}"
            return LogLine(seat, text, Tone.NEWS, tuple(Touch(square, 1) for square in squares))
        case ev.Marched(seat, march):
            reached = Counter(target for _, target in march.steps)
            text = (
                f"{does(seat, 'march')} {count(reached.total(), 'ant')} to {words.squares(reached)}"
            )
            return LogLine(seat, text, Tone.NEWS, tuple(starmap(Touch, reached.items())))
        case ev.Hatched(seat, meld, ants):
            spent = f" with {count(sum(meld.tokens), 'token')}" if any(meld.tokens) else ""
            where = f": {words.places(meld.places)}" if meld.places else ""
            text = f"{does(seat, 'hatch')} {ants}{spent}{where}"
            return LogLine(seat, text, Tone.NEWS, tuple(starmap(Touch, meld.places)))
        case ev.Regrouped(seat):
            return LogLine(seat, f"{does(seat, 'regroup')}, with no meld this turn")
        case ev.OpenedLarder(seat, food):
            return LogLine(seat, f"{does(seat, 'spend')} {food} Food from a full larder")
        case ev.Eliminated(seat, conceded):
            text = does(seat, "concede") if conceded else f"{does(seat, 'be')} out"
            return LogLine(seat, text, Tone.NEWS)
        case ev.Ended():
            return LogLine(None, words.result(event, voice.names), Tone.NEWS)
        case _:
            assert_never(event)
