"""The hand: four rows, one for each kind, or a fan of cards where there is room."""

from collections.abc import Sequence

from anthill.cards import Card, Kind
from anthill.phases.nest import TOKEN_NAMES
from anthill.view import View
from tui.prompts.base import Prompt
from tui.screen.rows import Row, beside, fit, pad, width_of

CARD_ROWS = 7
_PICTURES = ("(@)", "/^\\", "oOo", ">=<")
_NARROWEST, _WIDEST = 6, 15


def hand_rows(view: View, prompt: Prompt | None, width: int) -> list[Row]:
    chosen = prompt.chosen if prompt else []
    rows = []
    for kind in Kind:
        active = prompt is not None and prompt.row is kind
        label = [("▸" if active else " ", "key"), (f" {kind!s:<6} ", f"kind{kind:d}")]
        label.append((f" {_tokens(view, prompt, kind):<7}", "bold"))
        row = label + _cards(view.cards(kind), chosen, True)
        rows.append(
            row if width_of(row) <= width else label + _cards(view.cards(kind), chosen, False)
        )
    return rows


def _tokens(view: View, prompt: Prompt | None, kind: Kind) -> str:
    if kind is Kind.FIGHT or not view.tokens[kind]:
        return ""
    spent = prompt.tokens[kind] if prompt else 0
    return f"+{spent}/{view.tokens[kind]}" if spent else f"+{view.tokens[kind]}"


def _cards(cards: Sequence[Card], chosen: Sequence[Card], titled: bool) -> Row:
    row: Row = []
    for card in cards:
        title = f" {card.title}" if titled else ""
        if card in chosen:
            row += [(f"[{card.level}{title}]", "picked"), (" ", "")]
        else:
            row += [(f" {card.level}", "card bold"), (f"{title} ", "card"), (" ", "")]
    return row


def hand_fan(view: View, prompt: Prompt | None, width: int) -> list[Row]:
    """A chosen card is lifted."""
    each = min(_WIDEST, (width - 2) // max(1, len(view.hand)))
    if each < _NARROWEST:
        return [[], *hand_rows(view, prompt, width)]
    rows: list[Row] = []
    for place, card in enumerate(view.hand):
        face = _face(card, each, prompt is not None and card in prompt.chosen)
        pointer: Row = [("^" * (each - 2) if prompt and prompt.row is card.kind else "", "key")]
        under = [(" ", ""), *pointer]
        lifted = prompt is not None and card in prompt.chosen
        rows = beside(rows, 1 + place * each, [*face, [], under] if lifted else [[], *face, under])
    return rows


def _face(card: Card, width: int, chosen: bool) -> list[Row]:
    inner = width - 2
    top, side, bottom, ink = ("┏━┓", "┃", "┗━┛", "key") if chosen else ("╭─╮", "│", "╰─╯", "faint")
    head = (
        f"{card.level} {card.kind}" if inner > 8 else f"{card.level}{str(card.kind)[: inner - 2]}"
    )
    lines = [
        (head.center(inner), f"kind{card.kind:d}"),
        (_PICTURES[card.kind].center(inner), "card"),
        (fit(card.title.center(inner), inner), "card"),
    ]
    return [
        [(top[0] + top[1] * inner + top[2], ink)],
        *([(side, ink), line, (side, ink)] for line in lines),
        [(bottom[0] + bottom[1] * inner + bottom[2], ink)],
    ]


def token_row(view: View, prompt: Prompt | None, width: int) -> Row:
    row: Row = [(" Tokens ", "dim")]
    for kind, (name, owned) in enumerate(zip(TOKEN_NAMES, view.tokens, strict=True)):
        spent = prompt.tokens[kind] if prompt else 0
        spending = f", spending {spent}" if spent else ""
        row += [(f" {owned} {name}{spending} ", f"kind{kind}"), (" ", "")]
    return pad(row, width)
