"""Events into sentences: for the log, plain mode and replays."""

from collections.abc import Container, Sequence
from enum import Enum
from typing import NamedTuple, assert_never

from anthill import events as ev
from anthill.actions import Ask, Offer
from anthill.board import square_name
from anthill.phases.event import EVENTS, RAIN_PENALTY
from anthill.view import as_seen_by
from net.session import ChatLine, History
from tui.text import words
from tui.text.words import count


class Tone(Enum):
    TURN = "turn"  # a heading
    QUIET = "quiet"
    NEWS = "news"  # worth a moment on the board
    DETAIL = "detail"  # belongs to the news before it
    TALK = "talk"


class LogLine(NamedTuple):
    seat: int | None
    text: str
    tone: Tone = Tone.QUIET
    squares: tuple[int, ...] = ()
    harmful: bool = False


def terms_of(offer: Offer) -> str:
    wish = "as a gift" if offer.kind is None else f"for a {offer.kind} {offer.level} or better"
    return f"{words.cards(offer.cards)} {wish}"


def tell(event: ev.Event, names: Sequence[str]) -> LogLine:
    seat: int | None = getattr(event, "seat", None)
    who = "" if seat is None else names[seat]
    match event:
        case ev.TurnBegan():
            return LogLine(seat, f"Round {event.round}: {who}", Tone.TURN)
        case ev.Drew():
            what = words.cards(event.cards) if event.cards else count(event.number, "card")
            return LogLine(seat, f"{who} draws {what}")
        case ev.Shuffled():
            return LogLine(None, "The discards are shuffled")
        case ev.Discarded():
            return LogLine(seat, f"{who} discards {words.cards(event.cards)}")
        case ev.Offered():
            what = terms_of(event.offer) if event.offer else "a trade"
            return LogLine(seat, f"{who} offers {names[event.rival]} {what}")
        case ev.Traded():
            back = words.card(event.payment) if event.payment else count(event.got, "card")
            deal = f"{count(event.gave, 'card')} from {who}"
            if event.got:
                deal += f" for {back}"
            return LogLine(event.rival, f"{names[event.rival]} accepts {deal}", Tone.NEWS)
        case ev.Declined():
            what = "wants to play on" if event.ask is Ask.CALL else "declines the trade"
            return LogLine(seat, f"{who} {what}", Tone.NEWS)
        case ev.Called():
            return LogLine(seat, f"{who} proposes to stop and score")
        case ev.Gained() if event.squares:
            return LogLine(seat, f"{who} collects {words.tokens(event.tokens)}")
        case ev.Gained():
            return LogLine(seat, f"{who} gains {words.tokens(event.tokens)}", Tone.DETAIL)
        case ev.Rolled():
            name = EVENTS[event.roll][0]
            rain = f" Dig cards count {RAIN_PENALTY} less" if name == "Rain" else ""
            return LogLine(seat, f"{who} rolls {event.roll}: {name}!{rain}", Tone.NEWS)
        case ev.FoodFell():
            where = " ".join(map(square_name, event.squares))
            return LogLine(None, f"{event.amount} Food on {where}", Tone.DETAIL, event.squares)
        case ev.Struck():
            where = words.squares(event.squares)
            return LogLine(None, f"It strikes {where}", Tone.DETAIL, event.squares, True)
        case ev.Killed():
            text = f"{who} loses {count(event.ants, 'ant')} on {square_name(event.square)}"
            return LogLine(seat, text, Tone.DETAIL, (event.square,), True)
        case ev.Spared():
            return LogLine(seat, f"{who}'s last stack is spared", Tone.DETAIL)
        case ev.RainStopped():
            return LogLine(None, "The rain stops")
        case ev.Attacked():
            a = event.attack
            text = f"{who} attacks {square_name(a.target)} with {a.card.title} {a.card.level}"
            return LogLine(seat, text, Tone.NEWS, (a.source, a.target), True)
        case ev.Fought():
            a, rival = event.attack, names[event.rival]
            text = f"{rival} loses {count(event.killed, 'ant')}"
            if event.answer:
                answer = f"{event.answer.title} {event.answer.level}"
                text += f" and defends with {answer}: {who} loses {event.lost}"
            return LogLine(event.rival, text, Tone.NEWS, (a.source, a.target), True)
        case ev.MovedIn():
            return LogLine(
                seat, f"{who} takes {square_name(event.square)}", Tone.NEWS, (event.square,)
            )
        case ev.Marched():
            reached = tuple(target for _, target in event.march.steps)
            text = f"{who} marches {count(len(reached), 'ant')} to {words.squares(reached)}"
            return LogLine(seat, text, Tone.NEWS, reached)
        case ev.Hatched():
            meld = event.meld
            spent = f" with {count(sum(meld.tokens), 'token')}" if any(meld.tokens) else ""
            where = f": {words.places(meld.places)}" if meld.places else ""
            text = f"{who} hatches {event.ants}{spent}{where}"
            return LogLine(seat, text, Tone.NEWS, tuple(square for square, _ in meld.places))
        case ev.Eliminated():
            return LogLine(seat, f"{who} {'concedes' if event.conceded else 'is out'}", Tone.NEWS)
        case ev.Ended():
            return LogLine(None, words.result(event, names), Tone.NEWS)
        case _:
            assert_never(event)


def overheard(chat: ChatLine) -> LogLine:
    return LogLine(chat.seat, f"{chat.name}: {chat.text}", Tone.TALK)


class GameLog:
    """A game's log as some seats may know it, with chat and notices in between."""

    def __init__(self, open_seats: Container[int]) -> None:
        self.lines: list[LogLine] = []
        self.recap_start = 0  # the first line that a returning player has missed
        self._open_seats = open_seats
        self._history: History | None = None
        self._events_told = 0

    def follow(self, history: History, my_seats: Sequence[int], returning: bool) -> list[LogLine]:
        """Add the lines for what has happened since the last call, and return them."""
        earlier, self._history = self._history, history
        if earlier is None or not history.continues(earlier):
            self.lines, self._events_told = [], 0
            if returning or earlier is not None:
                self._tell(history, history.events_until_last_move_of(my_seats))
                self.recap_start = len(self.lines)
                self.lines.append(LogLine(None, "Since your last move", Tone.TURN))
        return self._tell(history, history.event_count)

    def _tell(self, history: History, stop: int) -> list[LogLine]:
        names, events = history.names, history.events(self._events_told, stop)
        lines = [tell(as_seen_by(event, self._open_seats), names) for event in events]
        self.lines += lines
        self._events_told = stop
        return lines
