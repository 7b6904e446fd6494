"""The hand: the whole deck at a glance where room is short, and real cards where it is not."""

import textwrap
from typing import NamedTuple

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from anthill.cards import DECK, Card, Kind
from anthill.events import Tokens
from anthill.insight import playable_at_front
from anthill.phases.nest import TOKEN_NAMES
from anthill.view import View
from tui.screen.widgets.squares import short

_NARROWEST_CARD, _WIDEST_CARD, _TALLEST_CARD = 7, 16, 7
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
        each = min(_WIDEST_CARD, (width + 1) // max(1, len(holding.view.hand)))
        if not self.styles.border_top[0] or each < _NARROWEST_CARD:
            return deck_grid(holding)
        cards = _cards(holding, each - 1, min(height, _TALLEST_CARD))
        if height < _TALLEST_CARD + 5:
            return cards
        return Content("\n\n").join([cards, deck_grid(holding, with_legend=True)])


def _tokens(holding: Holding) -> Content:
    parts = [Content.styled("Tokens", "$muted")]
    for kind, (name, owned) in enumerate(zip(TOKEN_NAMES, holding.view.tokens, strict=True)):
        spending = f" (spending {holding.spent[kind]})" if holding.spent[kind] else ""
        parts.append(Content.styled(f"{owned} {name}{spending}", f"$kind{kind}"))
    return Content("  ").join(parts)


def deck_grid(holding: Holding, with_legend: bool = False) -> Content:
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
            (f"{tokens:<4}", "$foreground"),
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


def _cards(holding: Holding, width: int, height: int) -> Content:
    faces = [_face(card, holding, width, height) for card in holding.view.hand]
    return Content("\n").join(Content(" ").join(row) for row in zip(*faces, strict=True))


def _face(card: Card, holding: Holding, width: int, height: int) -> list[Content]:
    chosen = card in holding.chosen
    kind = f"▸{card.kind}" if holding.row is card.kind else str(card.kind)
    title = textwrap.wrap(card.title, width, break_long_words=False)[:2]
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
