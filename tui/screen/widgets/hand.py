"""The player's hand, drawn as cards if there is room, and otherwise as a grid of the whole deck."""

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
from tui.screen.sizes import DECK_GRID_WIDTH
from tui.screen.widgets.squares import abbreviate

DECK_GRID_HEIGHT = 4
_GRID_WIDTH_WITH_LEGEND = 66
_LEGEND_COLUMN = 45
_LEGEND = ("a number is yours", "× is discarded", "· is unseen", "* plays at your front")
# A card's width includes the gap after it.
_MIN_CARD_WIDTH = 7
_MAX_CARD_WIDTH = 16
_MIN_CARD_HEIGHT = 3
_MAX_CARD_HEIGHT = 7
_CARD_ART = (
    ("  .  ", " (@) "),  # a seed
    (" .^. ", "/_o_\\"),  # a mound
    (" o O ", "O o o"),  # eggs
    ("\\   /", " >=< "),  # mandibles
)
_PICKED_STYLE = "bold $on-accent on $accent"


class Holding(NamedTuple):
    """A seat's hand, with the cards and tokens that are selected at the prompt."""

    view: View
    chosen: tuple[Card, ...] = ()
    row: Kind | None = None  # the kind of card that the digit keys select from
    spent: Tokens = (0, 0, 0)  # the Food, Dig and Breed tokens that the move would spend


class Hand(Widget):
    """The pane that shows a `Holding`, or any other text in its place."""

    BORDER_TITLE = "Hand"
    holding: reactive[Holding | Content] = reactive(Content())

    def watch_holding(self, holding: Holding | Content) -> None:
        self.border_subtitle = _token_line(holding) if isinstance(holding, Holding) else None

    def render(self) -> Content:
        holding = self.holding
        if isinstance(holding, Content):
            return holding
        width, height = self.size
        with_legend = width >= _GRID_WIDTH_WITH_LEGEND
        grid = deck_grid(holding, with_legend, tight=width < DECK_GRID_WIDTH)
        border_type, _ = self.styles.border_bottom
        is_boxed = bool(border_type)  # a boxed pane shows the tokens in its bottom border
        if not is_boxed and height <= DECK_GRID_HEIGHT + 1:
            return grid
        if height > _MAX_CARD_HEIGHT + DECK_GRID_HEIGHT:  # there may be room for both
            cards = _draw_cards(holding, width, height - DECK_GRID_HEIGHT - 1)
            if cards:
                return Content("\n\n").join([cards, grid])
        cards = _draw_cards(holding, width, height if is_boxed else height - 1)
        if not cards:
            return grid
        if is_boxed:
            return cards
        return Content("\n").join([cards, _token_line(holding)])


def _token_line(holding: Holding) -> Content:
    parts = [Content.styled("Tokens", "$muted")]
    for kind, (name, owned) in enumerate(zip(TOKEN_NAMES, holding.view.tokens, strict=True)):
        spending = f" (spending {holding.spent[kind]})" if holding.spent[kind] else ""
        parts.append(Content.styled(f"{owned} {name}{spending}", f"$kind{kind}"))
    return Content("  ").join(parts)


def deck_grid(holding: Holding, with_legend: bool = False, tight: bool = False) -> Content:
    """Return the whole deck as four rows of ten, which mark the hand and the discards.

    A * marks a Fight card that the player's front (their stacks next to an enemy) is large enough
    to play. `tight` makes the grid one column narrower.
    """
    view = holding.view
    playable = playable_at_front(view)
    rows = []
    for kind in Kind:
        tokens = ""
        if kind is not Kind.FIGHT and view.tokens[kind]:
            tokens = f"+{abbreviate(view.tokens[kind])}"
        cells = [
            ("▸" if holding.row is kind else " ", "bold $accent"),
            (f"{kind!s:<6}", f"$kind{kind:d}"),
            (tokens.ljust(3 if tight else 4), "$foreground"),
        ]
        for card in DECK[kind * 10 : kind * 10 + 10]:  # `DECK` is sorted by kind, then by level
            cells.append(_grid_cell(card, holding, is_playable=card in playable))
        if with_legend:
            padding = " " * (_LEGEND_COLUMN - sum(len(text) for text, _ in cells))
            cells.append((padding + _LEGEND[kind], "$muted"))
        rows.append(Content.assemble(*cells))
    return Content("\n").join(rows)


def _grid_cell(card: Card, holding: Holding, is_playable: bool) -> tuple[str, str]:
    """Return a card's text and style in the grid."""
    if card in holding.chosen:
        return f"[{card.level}]", _PICKED_STYLE
    if card in holding.view.hand:
        mark = "*" if is_playable else " "
        return f" {card.level}{mark}", f"bold $kind{card.kind:d} on $surface"
    if card in holding.view.discard:
        return " × ", "$muted"
    return " · ", "$muted"


def _draw_cards(holding: Holding, width: int, height: int) -> Content | None:
    """Return the hand as cards, in as few rows as they need, or None if they do not fit."""
    hand = holding.view.hand
    if not hand:
        return None
    row_count = ceil(len(hand) / max(1, (width + 1) // _MIN_CARD_WIDTH))
    if height >= 2 * _MAX_CARD_HEIGHT + 1 and len(hand) * _MAX_CARD_WIDTH > 2 * width:
        row_count = max(2, row_count)  # two rows allow wider cards, with uncut titles
    per_row = ceil(len(hand) / row_count)
    card_width = min(_MAX_CARD_WIDTH, (width + 1) // per_row) - 1
    card_height = min(_MAX_CARD_HEIGHT, (height + 1) // row_count - 1)
    if card_height < _MIN_CARD_HEIGHT:
        return None
    faces = [_face(card, holding, card_width, card_height) for card in hand]
    starts = range(0, len(faces), per_row)
    rows = [_side_by_side(faces[start : start + per_row]) for start in starts]
    return Content("\n\n").join(rows)


def _side_by_side(faces: list[list[Content]]) -> Content:
    lines = [Content(" ").join(parts) for parts in zip(*faces, strict=True)]
    return Content("\n").join(lines)


def _face(card: Card, holding: Holding, width: int, height: int) -> list[Content]:
    """Return the lines of one card: its kind, level, art (if there is room) and title."""
    if card in holding.chosen:
        style = _PICKED_STYLE
        art_style = _PICKED_STYLE
        level = f"[{card.level}]"
    else:
        style = "on $surface"
        art_style = f"$kind{card.kind:d} {style}"
        level = f"{card.level}*" if card in playable_at_front(holding.view) else str(card.level)
    if height == _MIN_CARD_HEIGHT:
        title = [card.title]  # only one line fits, so truncate the title instead of wrapping it
    else:
        title = textwrap.wrap(card.title, width, break_long_words=False)[:2]
    kind = f"▸{card.kind}" if holding.row is card.kind else str(card.kind)

    rows = [(kind, f"bold $on-accent on $kind{card.kind:d}"), (level, f"bold {style}")]
    if height >= 6:
        rows += [(line, art_style) for line in _CARD_ART[card.kind]]
    rows += [(line, style) for line in title]
    rows += [("", style)] * (height - len(rows))
    return [
        Content.styled(text.center(width), row_style).truncate(width, ellipsis=True)
        for text, row_style in rows[:height]
    ]


def hand_in_a_line(view: View, width: int) -> Content:
    """Return a hand in one line, for a replay. If need be, the kinds' names are cut short."""
    line = _list_cards(view, max_letters=6)
    if line.cell_length > width:
        line = _list_cards(view, max_letters=2)
    return line


def _list_cards(view: View, max_letters: int) -> Content:
    parts = []
    for kind in Kind:
        levels = " ".join(str(card.level) for card in view.cards(kind))
        if levels:
            parts.append(Content.styled(f"{str(kind)[:max_letters]} {levels}", f"$kind{kind:d}"))
    return Content(" ").join(parts)
