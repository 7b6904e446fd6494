"""The player's hand, drawn as cards if there is room, and otherwise as a row for each kind."""

import textwrap
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.cards import Card, Kind
from anthill.events import Tokens
from anthill.phases.nest import TOKEN_NAMES
from anthill.view import View
from tui.screen.widgets.squares import abbreviate
from tui.text import words

HAND_LIST_HEIGHT = 4  # a row for each kind of card
_LIST_WIDTH = 41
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

    @property
    def has_selection(self) -> bool:
        """Whether any card, or kind of card, is selected."""
        return bool(self.chosen) or self.row is not None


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
        border_type, _ = self.styles.border_bottom
        is_boxed = bool(border_type)  # a boxed pane shows the tokens in its bottom border
        if not is_boxed and height <= HAND_LIST_HEIGHT + 1:
            return _list_by_kind(holding, width)
        cards = _draw_cards(holding, width, height if is_boxed else height - 1)
        if not cards:
            return _list_by_kind(holding, width)
        if is_boxed:
            return cards
        return Content("\n").join([cards, _token_line(holding)])


def _token_line(holding: Holding) -> Content:
    parts = [Content.styled("Tokens", "$muted")]
    for kind, (name, owned) in enumerate(zip(TOKEN_NAMES, holding.view.tokens, strict=True)):
        spending = f" (spending {holding.spent[kind]})" if holding.spent[kind] else ""
        parts.append(Content.styled(f"{owned} {name}{spending}", f"$kind{kind}"))
    return Content("  ").join(parts)


def _list_by_kind(holding: Holding, width: int) -> Content:
    """Return a row for each kind of card: the levels held, and then the tokens that add to it."""
    rows = []
    for kind in Kind:
        label = f"[{kind}]" if holding.row is kind else f" {kind}"
        cells = [(f"{label:<9}", f"$kind{kind:d}")]
        cells += [_level(card, holding) for card in holding.view.cards(kind)]
        row = Content.assemble(*cells)
        room = min(width, _LIST_WIDTH) - row.cell_length
        rows.append(row + Content.styled(_tokens_for(kind, holding, room).rjust(room), "$muted"))
    return Content("\n").join(rows)


def _level(card: Card, holding: Holding) -> tuple[str, str]:
    """Return a card's text and style in the list."""
    if card in holding.chosen:
        return f"[{card.level}]", _PICKED_STYLE
    return f" {card.level} ", f"bold $kind{card.kind:d} on $surface"


def _tokens_for(kind: Kind, holding: Holding, room: int) -> str:
    """Say how many tokens the player has for a kind of card, in as many words as fit."""
    if kind is Kind.FIGHT or not holding.view.tokens[kind]:
        return ""
    owned = holding.view.tokens[kind]
    name = TOKEN_NAMES[kind]
    wordings = [words.count(owned, f"{name} token"), f"{abbreviate(owned)} {name}"]
    if holding.spent[kind]:
        spending = f"spending {holding.spent[kind]}"
        wordings = [f"{spending} of {owned} {name}", f"{spending} {name}", spending]
    return next((wording for wording in wordings if len(wording) < room), "")


def _draw_cards(holding: Holding, width: int, height: int) -> Content | None:
    """Return the hand as cards, in as few rows as they need, or None if they do not fit."""
    hand = holding.view.hand
    if not hand:
        return None
    row_count = ceil(len(hand) / max(1, (width + 1) // _MIN_CARD_WIDTH))
    if height >= 2 * _MAX_CARD_HEIGHT + 1 and len(hand) * _MAX_CARD_WIDTH > 2 * width:
        row_count = max(2, row_count)  # two rows allow wider cards, which have titles
    per_row = ceil(len(hand) / row_count)
    card_width = min(_MAX_CARD_WIDTH, (width + 1) // per_row) - 1
    card_height = min(_MAX_CARD_HEIGHT, (height + 1) // row_count - 1)
    if card_height < _MIN_CARD_HEIGHT:
        return None
    titles = _titles(hand, card_width, max_lines=min(2, card_height - 2))
    faces = [_face(card, titles[card], holding, card_width, card_height) for card in hand]
    starts = range(0, len(faces), per_row)
    rows = [_side_by_side(faces[start : start + per_row]) for start in starts]
    return Content("\n\n").join(rows)


def _side_by_side(faces: list[list[Content]]) -> Content:
    lines = [Content(" ").join(parts) for parts in zip(*faces, strict=True)]
    return Content("\n").join(lines)


def _titles(hand: Sequence[Card], width: int, max_lines: int) -> dict[Card, list[str]]:
    """Return the lines of each card's title. If any title would be cut, no card has one."""
    titles = {card: textwrap.wrap(card.title, width, break_long_words=False) for card in hand}
    for lines in titles.values():
        if len(lines) > max_lines or any(len(line) > width for line in lines):
            return {card: [] for card in hand}
    return titles


def _face(card: Card, title: list[str], holding: Holding, width: int, height: int) -> list[Content]:
    """Return the lines of one card: its kind, level, art (if there is room) and title."""
    if card in holding.chosen:
        style = _PICKED_STYLE
        art_style = _PICKED_STYLE
        level = f"[{card.level}]"
    else:
        style = "on $surface"
        art_style = f"$kind{card.kind:d} {style}"
        level = str(card.level)
    kind = str(card.kind)
    emphasis = "bold"
    if holding.row is card.kind:
        kind = kind.upper()
        emphasis = "bold underline"

    rows = [(kind, f"{emphasis} $on-accent on $kind{card.kind:d}"), (level, f"bold {style}")]
    has_room_for_art = height >= (6 if title else 4)
    if has_room_for_art:
        rows += [(line, art_style) for line in _CARD_ART[card.kind]]
    rows += [(line, style) for line in title]
    rows += [("", style)] * (height - len(rows))
    return [Content.styled(text.center(width), row_style) for text, row_style in rows[:height]]


def hand_in_rows(view: View, width: int, max_rows: int) -> list[Content]:
    """Return a hand for a replay, in rows of this width. If need be, the kinds' names are cut."""
    for max_letters in (6, 2):
        rows = _list_cards(view, max_letters).wrap(width)
        if len(rows) <= max_rows:
            return rows
    return [_list_cards(view, max_letters=2).truncate(width, ellipsis=True)]


def _list_cards(view: View, max_letters: int) -> Content:
    parts = []
    for kind in Kind:
        levels = " ".join(str(card.level) for card in view.cards(kind))
        if levels:
            parts.append(Content.styled(f"{str(kind)[:max_letters]} {levels}", f"$kind{kind:d}"))
    return Content(" ").join(parts)
