"""Describes a position for its player: the odds, the dangers, and the overview page.

A player's *front* is those of their stacks that are next to an enemy.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from anthill import insight
from anthill.actions import Attack
from anthill.bots.judgement import best_meld
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import missing_meld_kinds, rivals_with_cards
from anthill.cards import Kind
from anthill.view import NOBODY, View
from net.session import Rules
from tui.text import lobby, words

MAX_NAMED_TARGETS = 4
_NO_TURN_LEFT = "You have had your last turn."


class GameInfo(NamedTuple):
    """The facts about a game that never change while it is played."""

    id: str
    names: tuple[str, ...]
    bot_levels: tuple[str, ...]  # each seat's bot level, or "" for a person
    rules: Rules
    shared_keyboard: bool


def describe_playable_cards(view: View) -> str:
    """Say which Fight cards the stacks next to an enemy are large enough to play."""
    if not view.front():
        return "None of your ants is next to an enemy yet."
    cards = insight.playable_at_front(view)
    if cards:
        return f"Your stacks next to an enemy can play {words.cards(cards)}."
    if view.cards(Kind.FIGHT):
        return "Your stacks next to an enemy are too small for your Fight cards."
    return "You are next to an enemy, and have no Fight card."


def describe_danger(view: View) -> str:
    """Say which of the player's squares a rival could capture next turn."""
    squares = insight.squares_at_risk(view)
    if squares:
        front = view.front()
        exposed = words.squares(square for square in squares if square in front)
        behind = words.squares(square for square in squares if square not in front)
        if behind:
            return f"In danger next turn: {exposed}. An attack could run on to {behind}."
        return f"In danger next turn: {exposed}."
    if not any(insight.may_attack_again(view, rival) for rival in view.rivals()):
        return "No rival will attack again."
    return "No rival can capture a square of yours next turn."


def describe_odds(view: View, attack: Attack, brief: bool = False, moves_in: bool = True) -> str:
    """Say how likely it is that an attack can be defended, and what the worst defence costs.

    `brief` gives a shorter form, for a prompt that has no room for the other. The squares that an
    overrun would take are counted only if the attacker `moves_in`.
    """
    risk = insight.risk_of(view, attack)
    cleared = len(insight.squares_cleared_by(view, attack))
    taken = _share_of_squares(risk.entered, cleared)
    counts_squares = moves_in and cleared > 1
    if risk.worst is None:
        text = "They cannot defend."
        if not brief:
            text = f"They cannot defend: {_why_no_defence(view, attack)}."
        if counts_squares and risk.entered < cleared:
            text += f" You take {taken}: one ant must stay behind."
        elif counts_squares:
            text += f" You take {taken}."
        return text

    percent = _to_percent(risk.chance)
    odds = f"{percent}% chance they can defend."
    if brief:
        odds = f"They may defend ({percent}%)."
    lost = words.count(risk.ants_lost, "ant")
    if counts_squares:
        return f"{odds} At worst you lose {lost}, and take {taken}."
    attackers = view.ants[attack.source]
    if risk.ants_lost < attackers:
        lost = f"{risk.ants_lost} of {attackers} ants"
    elif attackers > 1:
        lost = f"all {attackers} ants"
    return f"{odds} At worst you lose {lost} to their {words.card(risk.worst)}."


def _share_of_squares(taken: int, cleared: int) -> str:
    if taken < cleared:
        return f"{taken or 'none'} of {cleared} squares"
    return "both squares" if cleared == 2 else f"all {cleared} squares"


def _why_no_defence(view: View, attack: Attack) -> str:
    defender = view.owner(attack.target)
    assert defender is not None
    if not view.colonies[defender].hand_size:
        return "they have no cards"
    return f"no unseen Fight card is low enough for a stack of {view.ants[attack.target]}"


def _to_percent(chance: float) -> int:
    """Round the chance of something possible, so that it is never 0%, and 100% only if certain."""
    if chance == 1:
        return 100
    return min(99, max(1, round(100 * chance)))


def describe_missing_kinds(kinds: Sequence[Kind]) -> str:
    """Say which kinds of card the player still needs for a meld."""
    return f"You have no {words.listed(map(str, kinds), 'or')} card for a meld."


def _is_playing(view: View) -> bool:
    return view.seat != NOBODY and view.colonies[view.seat].alive


def _has_had_last_turn(view: View) -> bool:
    return view.seat != view.turn and not insight.may_attack_again(view, view.seat)


def describe_outlook(view: View) -> str:
    """Say what the player could do next turn with this hand. It is shown while others play."""
    if not _is_playing(view):
        return ""
    if _has_had_last_turn(view):
        return _NO_TURN_LEFT
    # By the player's next turn, any attack is over, and so is a rain that they rolled.
    will_rain = view.rain and view.rain_seat != view.seat
    view = view._replace(attack=None, rain=will_rain)

    meld = best_meld(view)
    if meld:
        ants = words.count(view.brood(meld.cards, meld.tokens), "ant")
        hatching = f"You could hatch {ants}."
    else:
        hatching = describe_missing_kinds(missing_meld_kinds(view))
    if not view.front():
        return hatching
    targets = list(dict.fromkeys(attack.target for attack in ranked_attacks(view)))
    if not targets:
        return f"{hatching} You have no attack."
    return f"{hatching} You could attack {words.squares(targets[:MAX_NAMED_TARGETS])}."


def hint_while_waiting(game: GameInfo, view: View) -> str:
    """Answer a request for a hint from someone who has no decision to make."""
    if not _is_playing(view):
        return " ".join(_income_lines(game, view))
    if _has_had_last_turn(view):
        return f"{_NO_TURN_LEFT} {describe_danger(view)}"
    sentences = [f"You will draw {insight.income(view, view.seat).cards} cards."]
    meld = best_meld(view)
    if meld:
        sentences.append(f"Your best meld so far is {words.cards(meld.cards)}.")
    else:
        partners = rivals_with_cards(view)
        if partners:
            sentences.append(describe_missing_kinds(missing_meld_kinds(view)))
            sentences.append(f"{game.names[partners[0]]} has the most cards to trade.")
    sentences.extend(_front_lines(game, view))
    return " ".join(sentences)


# ---- The overview page


def _front_lines(game: GameInfo, view: View) -> list[str]:
    if view.seat == NOBODY:
        return ["Hands are hidden."]
    lines = [describe_playable_cards(view)]
    if view.front():
        lines.append(describe_danger(view))
    return lines


def _income_lines(game: GameInfo, view: View) -> list[str]:
    lines = []
    for seat, name in enumerate(game.names):
        if view.colonies[seat].alive:
            cards, food, dig = insight.income(view, seat)
            lines.append(f"{name}: {cards} cards, {food} Food and {dig} Dig a turn.")
    return lines


def _unseen_lines(game: GameInfo, view: View) -> list[str]:
    cards = insight.unseen_cards(view)
    whereabouts = f"In the deck: {view.deck}. In hands: {len(cards) - view.deck}."
    return [*words.by_kind(cards), whereabouts]


def _table_lines(game: GameInfo, view: View) -> list[str]:
    lines = [f"Rules: {game.rules.preset}. {lobby.options_line(view.options, game.rules.preset)}"]
    seats = zip(game.names, game.bot_levels, strict=True)
    bots = [f"{name} is {level}" for name, level in seats if level]
    if bots:
        lines.append(f"Bots: {words.listed(bots)}.")
    lines.extend(lobby.table_notices(game.rules))
    return lines


class OverviewSection(NamedTuple):
    """A section of the overview page: its title, and the function that writes its lines."""

    title: str
    write_lines: Callable[[GameInfo, View], list[str]]


# Each key is the command that shows the section in plain mode.
SECTIONS = {
    "front": OverviewSection("Your front line", _front_lines),
    "income": OverviewSection("Income", _income_lines),
    "unseen": OverviewSection("Cards that you have not seen", _unseen_lines),
    "table": OverviewSection("This table", _table_lines),
}


def section_text(name: str, game: GameInfo, view: View) -> str:
    """Return one of `SECTIONS`, under its heading."""
    title, write_lines = SECTIONS[name]
    return "\n".join([f"# {title}", *write_lines(game, view)])


def full_text(game: GameInfo, view: View) -> str:
    """Return the overview page, with all of its sections."""
    return "\n\n".join(section_text(name, game, view) for name in SECTIONS)
