"""The hand: the whole deck at a glance where room is short, and real cards where it is not."""

import textwrap
from math import ceil
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.cards import DECK, Card, Kind
from anthill.events import Tokens
from anthill.insight import playable_at_front
from anthill.phases.nest import TOKEN_NAMES
from anthill.view import View
from tui.screen.sizes import GRID_WIDTH
from tui.screen.widgets.squares import short

GRID_HEIGHT, _GRID_WITH_LEGEND = 4, 66
_NARROWEST_CARD, _WIDEST_CARD = 7, 16  # with the gap after it
_SHORTEST_CARD, _TALLEST_CARD = 3, 7
_PICTURES = (
    ("  .  ", " (@) "),  # a seed
    (" .^. ", "/_o_\\"),  # a mound
    (" o O ", "O o o"),  # eggs
    ("\\   /", " >=< "),  # mandibles
)
_PICKED = "bold $on-accent on $accent"


class Holding(NamedTuple):
    """A seat's cards, and what the prompt has picked of them."""

    view: View
    chosen: tuple[Card, ...] = ()
    row: Kind | None = None  # the kind that digits choose from
    spent: Tokens = (0, 0, 0)


class Hand(Widget):
    """Shows a `Holding`, or any other text in its place."""

    BORDER_TITLE = "Hand"
    holding: reactive[Holding | Content] = reactive(Content())

    def watch_holding(self, holding: Holding | Content) -> None:
        self.border_subtitle = _tokens(holding) if isinstance(holding, Holding) else None

    def render(self) -> Content:
        holding, (width, height) = self.holding, self.size
        if isinstance(holding, Content):
            return holding
        grid = deck_grid(holding, width >= _GRID_WITH_LEGEND, tight=width < GRID_WIDTH)
        is_boxed = bool(self.styles.border_bottom[0])  # then the tokens are in the border
        if not is_boxed and height <= GRID_HEIGHT + 1:
            return grid
        has_room_for_both = height > _TALLEST_CARD + GRID_HEIGHT
        if has_room_for_both and (cards := _cards(holding, width, height - GRID_HEIGHT - 1)):
            return Content("\n\n").join([cards, grid])
        if cards := _cards(holding, width, height if is_boxed else height - 1):
            return cards if is_boxed else Content("\n").join([cards, _tokens(holding)])
        return grid


def _tokens(holding: Holding) -> Content:
    parts = [Content.styled("Tokens", "$muted")]
    for kind, (name, owned) in enumerate(zip(TOKEN_NAMES, holding.view.tokens, strict=True)):
        spending = f" (spending {holding.spent[kind]})" if holding.spent[kind] else ""
        parts.append(Content.styled(f"{owned} {name}{spending}", f"$kind{kind}"))
    return Content("  ").join(parts)


def deck_grid(holding: Holding, with_legend: bool = False, tight: bool = False) -> Content:
    """There is one of each card, so four rows of ten show the hand, the discards and the rest."""
    view, rows = holding.view, []
    legends = ("a number is yours", "× is discarded", "· is unseen", "* plays at your front")
    ready = playable_at_front(view)
    for kind in Kind:
        tokens = (
            f"+{short(view.tokens[kind])}" if kind is not Kind.FIGHT and view.tokens[kind] else ""
        )
        row = [
            ("▸" if holding.row is kind else " ", "bold $accent"),
            (f"{kind!s:<6}", f"$kind{kind:d}"),
            (tokens.ljust(3 if tight else 4), "$foreground"),
        ]
        for card in DECK[kind * 10 : kind * 10 + 10]:
            if card in holding.chosen:
                row.append((f"[{card.level}]", _PICKED))
            elif card in view.hand:
                mark = "*" if card in ready else " "
                row.append((f" {card.level}{mark}", f"bold $kind{kind:d} on $surface"))
            else:
                row.append((" × " if card in view.discard else " · ", "$muted"))
        if with_legend:
            row.append(
                (f"{' ' * (45 - sum(len(text) for text, _ in row))}{legends[kind]}", "$muted")
            )
        rows.append(Content.assemble(*row))
    return Content("\n").join(rows)


def _cards(holding: Holding, width: int, height: int) -> Content | None:
    """On as few shelves as they need, or None if they do not fit."""
    hand = holding.view.hand
    if not hand:
        return None
    shelves = ceil(len(hand) / max(1, (width + 1) // _NARROWEST_CARD))
    if height >= 2 * _TALLEST_CARD + 1 and len(hand) * _WIDEST_CARD > 2 * width:
        shelves = max(2, shelves)  # wider cards, whose titles are whole
    across = ceil(len(hand) / shelves)
    card_width = min(_WIDEST_CARD, (width + 1) // across) - 1
    card_height = min(_TALLEST_CARD, (height + 1) // shelves - 1)
    if card_height < _SHORTEST_CARD:
        return None
    faces = [_face(card, holding, card_width, card_height) for card in hand]
    return Content("\n\n").join(
        Content("\n").join(map(Content(" ").join, zip(*faces[first : first + across], strict=True)))
        for first in range(0, len(faces), across)
    )


def _face(card: Card, holding: Holding, width: int, height: int) -> list[Content]:
    chosen = card in holding.chosen
    kind = f"▸{card.kind}" if holding.row is card.kind else str(card.kind)
    title = textwrap.wrap(card.title, width, break_long_words=False)[:2]
    if height == _SHORTEST_CARD:
        title = [card.title]  # cut short, it says more than its first word
    picture = _PICTURES[card.kind] if height >= 6 else ()
    face = _PICKED if chosen else "on $surface"
    level = f"{card.level}*" if card in playable_at_front(holding.view) else str(card.level)
    rows = [
        (kind, f"bold $on-accent on $kind{card.kind:d}"),
        (f"[{card.level}]" if chosen else level, f"bold {face}"),
        *((line, face if chosen else f"$kind{card.kind:d} {face}") for line in picture),
        *((line, face) for line in title),
    ]
    rows += [("", face)] * (height - len(rows))
    return [
        Content.styled(text.center(width), style).truncate(width, ellipsis=True)
        for text, style in rows[:height]
    ]


def hand_in_a_line(view: View, width: int) -> Content:
    """For a replay, which shows every hand. If need be, the kinds are cut short."""
    line = Content()
    for letters in (6, 2):
        parts = []
        for kind in Kind:
            if levels := " ".join(str(card.level) for card in view.cards(kind)):
                parts.append(Content.styled(f"{str(kind)[:letters]} {levels}", f"$kind{kind:d}"))
        if (line := Content(" ").join(parts)).cell_length <= width:
            break
    return line
