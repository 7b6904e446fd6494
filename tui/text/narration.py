"""Events into sentences: for the log, plain mode and replays."""

from collections.abc import Container, Sequence
from enum import Enum
from typing import NamedTuple, assert_never

from anthill import events as ev
from anthill.actions import Ask, Offer
from anthill.board import square_name
from anthill.phases.event import EVENTS, RAIN_PENALTY
from anthill.view import as_seen_by
from net.protocol.links.chat import Said
from net.protocol.record.chain import Record
from tui.text import words
from tui.text.words import count


class Tone(Enum):
    TURN = "turn"  # a heading
    QUIET = "quiet"
    NEWS = "news"  # worth a moment on the board
    DETAIL = "detail"  # belongs to the news before it
    TALK = "talk"


class Told(NamedTuple):
    seat: int | None
    text: str
    tone: Tone = Tone.QUIET
    squares: tuple[int, ...] = ()
    harmful: bool = False


def terms_of(offer: Offer) -> str:
    wish = "as a gift" if offer.kind is None else f"for a {offer.kind} {offer.level} or better"
    return f"{words.cards(offer.cards)} {wish}"


def tell(event: ev.Event, names: Sequence[str]) -> Told:
    seat: int | None = getattr(event, "seat", None)
    who = "" if seat is None else names[seat]
    match event:
        case ev.TurnBegan():
            return Told(seat, f"Round {event.round}: {who}", Tone.TURN)
        case ev.Drew():
            what = words.cards(event.cards) if event.cards else count(event.number, "card")
            return Told(seat, f"{who} draws {what}")
        case ev.Shuffled():
            return Told(None, "The discards are shuffled")
        case ev.Discarded():
            return Told(seat, f"{who} discards {words.cards(event.cards)}")
        case ev.Offered():
            what = terms_of(event.offer) if event.offer else "a trade"
            return Told(seat, f"{who} offers {names[event.rival]} {what}")
        case ev.Traded():
            back = words.card(event.payment) if event.payment else count(event.got, "card")
            deal = f"{count(event.gave, 'card')} from {who}" + (f" for {back}" * event.got)
            return Told(event.rival, f"{names[event.rival]} accepts {deal}", Tone.NEWS)
        case ev.Declined():
            what = "wants to play on" if event.ask is Ask.CALL else "declines the trade"
            return Told(seat, f"{who} {what}", Tone.NEWS)
        case ev.Called():
            return Told(seat, f"{who} proposes to stop and score")
        case ev.Gained() if event.squares:
            return Told(seat, f"{who} collects {words.tokens(event.tokens)}")
        case ev.Gained():
            return Told(seat, f"{who} gains {words.tokens(event.tokens)}", Tone.DETAIL)
        case ev.Rolled():
            name = EVENTS[event.roll][0]
            rain = f" Dig cards count {RAIN_PENALTY} less" * (name == "Rain")
            return Told(seat, f"{who} rolls {event.roll}: {name}!{rain}", Tone.NEWS)
        case ev.FoodFell():
            where = " ".join(map(square_name, event.squares))
            return Told(None, f"{event.amount} Food on {where}", Tone.DETAIL, event.squares)
        case ev.Struck():
            where = words.squares(event.squares)
            return Told(None, f"It strikes {where}", Tone.DETAIL, event.squares, True)
        case ev.Killed():
            text = f"{who} loses {count(event.ants, 'ant')} on {square_name(event.square)}"
            return Told(seat, text, Tone.DETAIL, (event.square,), True)
        case ev.Spared():
            return Told(seat, f"{who}'s last stack is spared", Tone.DETAIL)
        case ev.RainStopped():
            return Told(None, "The rain stops")
        case ev.Attacked():
            a = event.attack
            text = f"{who} attacks {square_name(a.target)} with {a.card.title} {a.card.level}"
            return Told(seat, text, Tone.NEWS, (a.source, a.target), True)
        case ev.Fought():
            a, rival = event.attack, names[event.rival]
            text = f"{rival} loses {count(event.killed, 'ant')}"
            if event.answer:
                answer = f"{event.answer.title} {event.answer.level}"
                text += f" and defends with {answer}: {who} loses {event.lost}"
            return Told(event.rival, text, Tone.NEWS, (a.source, a.target), True)
        case ev.MovedIn():
            return Told(
                seat, f"{who} takes {square_name(event.square)}", Tone.NEWS, (event.square,)
            )
        case ev.Marched():
            reached = tuple(target for _, target in event.march.steps)
            text = f"{who} marches {count(len(reached), 'ant')} to {words.squares(reached)}"
            return Told(seat, text, Tone.NEWS, reached)
        case ev.Hatched():
            meld = event.meld
            spent = f" with {count(sum(meld.tokens), 'token')}" * any(meld.tokens)
            where = f": {words.places(meld.places)}" * bool(meld.places)
            text = f"{who} hatches {event.ants}{spent}{where}"
            return Told(seat, text, Tone.NEWS, tuple(square for square, _ in meld.places))
        case ev.Eliminated():
            return Told(seat, f"{who} {'concedes' if event.conceded else 'is out'}", Tone.NEWS)
        case ev.Ended():
            return Told(None, words.result(event, names), Tone.NEWS)
        case _:
            assert_never(event)


def overheard(said: Said) -> Told:
    return Told(said.seat, f"{said.name}: {said.text}", Tone.TALK)


class Story:
    """A game's log as some seats may know it, with talk and notices in between."""

    def __init__(self, seats: Container[int]) -> None:
        self.lines: list[Told] = []
        self.recap = 0  # the line from which a returning player has missed things
        self._seats = seats
        self._record: Record | None = None
        self._told = 0

    def follow(self, record: Record, player: int | None = None, returning: bool = False) -> int:
        """Tell what is new, and return the number of the first new line."""
        if record is not self._record:
            undone = self._record is not None
            self.lines, self._record, self._told = [], record, 0
            mine = [n for n, author in enumerate(record.authors, 1) if author == player]
            if returning or undone:
                self._tell(record, record.told[mine[-1]] if mine else 0)
                self.recap = len(self.lines)
                self.lines.append(Told(None, "Since your last move", Tone.TURN))
        start = len(self.lines)
        self._tell(record, len(record.events))
        return start

    def _tell(self, record: Record, end: int) -> None:
        names = record.plan.names
        for event in record.events[self._told : end]:
            self.lines.append(tell(as_seen_by(event, self._seats), names))
        self._told = end
