"""What a player needs to choose well, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from anthill import insight
from anthill.actions import Attack
from anthill.bots.judgement import best_meld
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import could_pay, lacking
from anthill.cards import Kind
from anthill.view import NOBODY, View
from net.session import Rules
from tui.text import lobby, words


class GameInfo(NamedTuple):
    """What never changes in a game."""

    id: str
    names: tuple[str, ...]
    bot_levels: tuple[str, ...]  # empty for a person
    rules: Rules
    shared_keyboard: bool


def playable(view: View) -> str:
    if not view.front():
        return "You touch no enemy yet."
    if cards := insight.playable_at_front(view):
        return f"Your front can play {words.cards(cards)}."
    if view.cards(Kind.FIGHT):
        return "No stack at your front is large enough for your Fight cards."
    return "You hold no Fight card for your front."


def in_danger(view: View) -> str:
    if squares := insight.at_risk(view):
        return f"Could fall next turn: {words.squares(squares)}."
    if not any(insight.may_attack_again(view, rival) for rival in view.rivals()):
        return "No rival will attack again."
    return "No square of yours can fall to an attack next turn."


def odds(view: View, attack: Attack) -> str:
    worst, lost, chance, entered = insight.risk_of(view, attack)
    if worst is None:
        taken = f" You take {entered} of the squares." if insight.line_of(view, attack)[1:] else ""
        return f"They can have no answer.{taken}"
    percent = 100 if chance == 1 else min(99, max(1, round(100 * chance)))
    attackers = view.ants[attack.source]
    cost = f"all {lost}" if lost == attackers > 1 else f"{lost} of {attackers}"
    if len(line := insight.line_of(view, attack)) > 1:
        taken = f"all {entered}" if entered == len(line) else f"{entered or 'none'} of {len(line)}"
        return (
            f"{percent}% they answer. At worst {words.card(worst)} kills {lost}: you take {taken}."
        )
    return f"{percent}% that they can answer. At worst, {words.card(worst)} kills {cost}."


def lacks(kinds: Sequence[Kind]) -> str:
    return f"You have no {words.listed(map(str, kinds), 'or')} card for a meld."


def outlook(view: View) -> str:
    """While others play: what this hand could do as it stands."""
    if view.seat == NOBODY or not view.colonies[view.seat].alive:
        return ""
    view = view._replace(attack=None, rain=view.rain and view.rain_seat != view.seat)
    if meld := best_meld(view):
        hatching = f"You could hatch {view.brood(meld.cards, meld.tokens)}."
    else:
        hatching = lacks(lacking(view))
    if not view.front():
        return hatching
    targets = dict.fromkeys(attack.target for attack in ranked_attacks(view))
    fighting = f"You could attack {words.squares(list(targets)[:4])}." if targets else "No attack."
    return f"{hatching} {fighting}"


def while_waiting(game: GameInfo, view: View) -> str:
    """In place of a hint."""
    if not outlook(view):
        return " ".join(incomes(game, view))
    draws = insight.income(view, view.seat).cards
    plans = f"You will draw {draws} cards."
    if meld := best_meld(view):
        plans += f" Your best meld so far is {words.cards(meld.cards)}."
    elif could_pay(view):
        plans += f" {lacks(lacking(view))} {game.names[could_pay(view)[0]]} has most to trade."
    return " ".join([plans, *front(game, view)])


def front(game: GameInfo, view: View) -> list[str]:
    if view.seat == NOBODY:
        return ["Hands are hidden."]
    return [playable(view), in_danger(view)] if view.front() else [playable(view)]


def incomes(game: GameInfo, view: View) -> list[str]:
    lines = []
    for seat, name in enumerate(game.names):
        if view.colonies[seat].alive:
            cards, food, dig = insight.income(view, seat)
            lines.append(f"{name}: {cards} cards, {food} Food and {dig} Dig a turn.")
    return lines


def unseen(game: GameInfo, view: View) -> list[str]:
    cards = insight.unseen(view)
    where = f"{view.deck} are in the deck, and {len(cards) - view.deck} in hands."
    return [*words.by_kind(cards), where]


def table(game: GameInfo, view: View) -> list[str]:
    bots = [
        f"{name} is {bot}" for name, bot in zip(game.names, game.bot_levels, strict=True) if bot
    ]
    return [
        f"Rules: {game.rules.preset}. {lobby.options_line(view.options)}",
        *([f"Bots: {words.listed(bots)}."] if bots else []),
        *lobby.table_notices(game.rules),
    ]


# By the word that asks for each in plain mode.
SECTIONS = {
    "front": ("Your front", front),
    "income": ("Income", incomes),
    "unseen": ("Cards that you have not seen", unseen),
    "table": ("This table", table),
}


def section(name: str, game: GameInfo, view: View) -> str:
    title, lines = SECTIONS[name]
    return "\n".join([f"# {title}", *lines(game, view)])


def whole(game: GameInfo, view: View) -> str:
    return "\n\n".join(section(name, game, view) for name in SECTIONS)
