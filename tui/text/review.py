"""The sentences of a game's review. `anthill.review` works out all that they say.

A *turning point* is a turn that greatly changed the chances of winning. A *verdict* compares a move
with the `expert` bot's, and its *points* are percentage points of the chance of winning.
"""

from collections.abc import Sequence
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Defend, Discard, March, Offer, Pass
from anthill.bots.proposals import propose
from anthill.cards import Kind
from anthill.events import Eliminated, Marched
from anthill.review.comparison import Fact, Row
from anthill.review.course import ChanceChange, Chances, Part, ReviewedTurn
from anthill.review.habits import Opportunity, Tally
from anthill.review.turning_points import TurningPoint
from anthill.review.verdicts import Verdict
from anthill.view import View
from tui.text import words
from tui.text.comparison import CARD_FACTS
from tui.text.hints import describe_move

# The heading of each of a colony's totals, by its name in `Totals`.
TOTALS_HEADINGS = {
    "cards_drawn": "cards drawn",
    "ants_hatched": "ants hatched",
    "squares_captured": "squares captured",
    "ants_lost_to_events": "ants lost to events",
}

# The changes in a two-player game's chance of winning from which luck is worth a mention.
_CLEAR_LUCK = 0.15
_CLEAR_YARD = 0.1
_HEAVY_LOSS = 10  # ants lost to events, which a player would not call even or good luck
_MAX_ROUNDS_LISTED = 6

_NAMES_OF_MOVES = {
    Ask.WORK: "discard",
    Ask.FIGHT: "attack",
    Ask.PRESS: "attack",
    Ask.DEFEND: "defence",
    Ask.MOVE_IN: "choice to move in",
    Ask.NEST: "hatch",
    Ask.TRADE: "trade",
}
_NAMES_OF_PASSES = {
    Ask.FIGHT: "choice not to attack",
    Ask.PRESS: "choice to stop attacking",
    Ask.DEFEND: "choice not to defend",
    Ask.MOVE_IN: "choice not to move in",
    Ask.NEST: "choice not to hatch",
}
_PLACES_IN_A_TURN = {
    Part.DRAW: "at the draw that began the turn",
    Part.TRADE: "at the trade",
    Part.DISCARD: "at the discard",
    Part.COVERED: "at the second draw, which Covered spots give",
    Part.ROLL: "at the roll",
    Part.FIGHT: "in the fight",
    Part.HATCH: "at the hatch",
    Part.RESUPPLY: "at the draw that ended the turn",
    Part.CONCESSION: "when the players agreed to stop",
}
# The same, for a part in which the player chose to do nothing.
_PLACES_OF_PASSES = {Part.FIGHT: "when no attack was made", Part.HATCH: "when nothing was hatched"}


class _Count(NamedTuple):
    """The wording of a tally, which follows its subject: "You" or a name."""

    sentence: str
    unit: str  # what `possible` counts
    only_once: str  # the wording for a single opportunity, which was let go


_COUNTS = {
    Opportunity.CLEAR: _Count(
        "could have cleared a square on {possible}, and did on {taken}",
        unit="turn",
        only_once="could have cleared a square, but did not",
    ),
    Opportunity.DEFEND: _Count(
        "could have defended against {possible}, and did against {taken}",
        unit="attack",
        only_once="could have defended, but did not",
    ),
    Opportunity.HATCH: _Count(
        "had the cards to hatch on {possible}, and hatched on {taken}",
        unit="turn",
        only_once="had the cards to hatch, but did not hatch",
    ),
    Opportunity.SPREAD: _Count(
        "could have spread new ants over {possible}, and took {taken}",
        unit="empty square",
        only_once="could have hatched onto an empty square, but did not",
    ),
    Opportunity.COVERED: _Count(
        "could have hatched onto a Covered spot on {possible}, and did on {taken}",
        unit="turn",
        only_once="could have hatched onto a Covered spot, but did not",
    ),
    Opportunity.KEEP_MELD: _Count(
        "gave up the hand's best Forage, best Dig or best Breed card in {missed} of {possible}",
        unit="discard",
        only_once="discarded the hand's best Forage, best Dig or best Breed card",
    ),
}


def describe_chance(chance: float) -> str:
    """Write a chance as a percentage. Only a game that is over is shown as 0% or 100%."""
    if 0 < chance < 1:
        chance = min(0.99, max(0.01, chance))
    return f"{chance:.0%}"


def describe_chances(by_seat: Chances, names: Sequence[str]) -> str:
    """Give each player's chance of winning: "ann 60%, bob 40%"."""
    pairs = zip(names, by_seat, strict=True)
    return ", ".join(f"{name} {describe_chance(chance)}" for name, chance in pairs)


# ---- One decision


def name_of_move(view: View, move: Action) -> str:
    """Return a noun for a move, such as "attack" or "choice not to defend"."""
    assert view.ask is not None
    if isinstance(move, Offer):
        return "trade"
    if isinstance(move, March):
        return "march"
    if isinstance(move, Pass):
        return _NAMES_OF_PASSES[view.ask]
    return _NAMES_OF_MOVES[view.ask]


def describe_cost(mistake: Verdict, names: Sequence[str]) -> str:
    """Say which decision was a mistake, and what it cost, without giving the better move away."""
    view = mistake.view
    move = name_of_move(view, mistake.played)
    hindsight = "judged with both hands known, " if mistake.in_hindsight else ""
    return (
        f"Round {view.round}: {hindsight}{names[view.seat]}'s {move} cost about "
        f"{mistake.points} percentage points of the chance to win."
    )


def describe_played_move(judged: Verdict, names: Sequence[str]) -> str:
    """Say which move was played: "ann chose to make no attack"."""
    text = f"{names[judged.view.seat]} chose to {describe_move(judged.view, judged.played, names)}"
    if judged.played == propose(judged.view):
        text += ", which the game proposed"
    return text


def describe_sound_move(judged: Verdict, names: Sequence[str]) -> str:
    """Say how a decision that was no mistake compares with `expert`'s."""
    choice = (
        f"{names[judged.view.seat]} chose to {describe_move(judged.view, judged.played, names)}"
    )
    if judged.played == judged.better:
        return f"{choice}, as the expert bot would."
    better = describe_move(judged.view, judged.better, names)
    return f"{choice}. The expert bot would {better}, but this was no clear mistake."


def describe_second_try(first: Verdict, move: Action, second: Verdict | None) -> str:
    """Say how the move that a player tries in the review compares with the first one."""
    if move == first.better:
        return "Yes! Your try is the expert bot's move."
    if move == first.played:
        return "Your try is the move that was played."
    if second is None or not second.is_mistake:
        return "Good: your try is about as strong as the expert bot's move."
    if second.points < first.points - 1:
        return "Your try is better than the move played, but short of the expert bot's."
    return "Your try is no better than the move played."


def describe_compared_move(mistake: Verdict, move: Action, names: Sequence[str]) -> str:
    """Describe one of the moves in a comparison, as a sentence."""
    if isinstance(mistake.played, Offer) and isinstance(move, Discard):
        return "Make no offer."
    return words.sentence(describe_move(mistake.view, move, names))


def describe_limits(view: View, moves: Sequence[Action], rows: Sequence[Row]) -> str:
    """Say what a comparison takes for granted, and what it cannot show.

    The first of `moves` is the one that was played, and the second is `expert`'s.
    """
    notes = []
    if any(isinstance(move, Attack) for move in moves):
        notes.append(
            "An attack is shown with no defence, and with the moving in that the game proposes."
        )
    if any(isinstance(move, Defend) for move in moves):
        notes.append("An attacker who clears the square and survives is shown moving in.")
    if view.options.long_fights and any(row.fact is Fact.SQUARES_AT_RISK for row in rows):
        notes.append("A square is in danger if any cards could clear it, even in a long fight.")
    notes.append(_describe_unplayable_card(view, rows))
    if rows:
        notes.append("These counts may not show why the expert bot prefers its move.")
    return " ".join(note for note in notes if note)


def _describe_unplayable_card(view: View, rows: Sequence[Row]) -> str:
    """Say so if the player kept a higher Fight card than `expert`, but could not yet play it."""
    largest_stack = max((view.ants[square] for square in view.front()), default=0)
    obstacle = "no stack was next to a rival"
    if largest_stack:
        obstacle = f"the largest stack next to a rival was {largest_stack}"
    for fact, (played, experts, *_) in rows:
        if CARD_FACTS.get(fact) is Kind.FIGHT and played > max(experts, largest_stack):
            return f"Fight {played} could not be played yet: {obstacle}."
    return ""


# ---- One turn


def describe_swing(turn: ReviewedTurn, seat: int, possessive: str) -> str:
    """Say how a turn moved a seat's chance: "ann's chance of winning fell from 60% to 47%"."""
    verb = "rose" if turn.swings[seat] > 0 else "fell"
    before = describe_chance(turn.before[seat])
    after = describe_chance(turn.after[seat])
    return f"{possessive} chance of winning {verb} from {before} to {after}"


def describe_turning_point(point: TurningPoint, names: Sequence[str], seat: int) -> str:
    """Say how far a turn moved the chances, and in which part of it they moved most.

    The chance of `seat`, the one under review, is always given. Among three or four players, so is
    that of the rival whose chance moved most.
    """
    turn = point.turn
    shown_seat = seat if len(names) == 2 else point.seat
    swing = describe_swing(turn, shown_seat, f"{names[shown_seat]}'s")
    subject = "It"
    if len(names) > 2:
        subject = f"{names[shown_seat]}'s chance"
        others = [each for each in range(len(names)) if each != shown_seat]
        other = seat
        if seat == shown_seat:
            other = max(others, key=lambda each: abs(turn.swings[each]))
        before = describe_chance(turn.before[other])
        after = describe_chance(turn.after[other])
        change = f"stayed at {after}" if before == after else f"went from {before} to {after}"
        swing += f", and {names[other]}'s {change}"
    where = _describe_largest_step(point, names, shown_seat)
    return f"Round {turn.round}, {names[turn.seat]}'s turn: {swing}. {subject} {where}."


def _describe_largest_step(point: TurningPoint, names: Sequence[str], seat: int) -> str:
    """Say in which part of a turn a seat's chance moved most: "fell most at the roll (luck)"."""
    verb = "rose" if point.step.swing(seat) > 0 else "fell"
    place = _labelled_place(point.step, names)
    if point.close_second:
        second_place = _labelled_place(point.close_second, names)
        return f"{verb} most {place}, and nearly as much {second_place}"
    step_swing = abs(point.step.swing(point.seat))
    if step_swing < abs(point.turn.swings[point.seat]) / 2:
        size = words.count(round(100 * step_swing), "point")
        return f"{verb} in several steps. The largest, of {size}, was {place}"
    return f"{verb} most {place}"


def _labelled_place(step: ChanceChange, names: Sequence[str]) -> str:
    label = "luck" if step.part.is_luck else "a choice"
    return f"{_place_in_turn(step, names)} ({label})"


def _place_in_turn(step: ChanceChange, names: Sequence[str]) -> str:
    for event in step.events:
        if isinstance(event, Eliminated) and event.conceded:
            return f"when {names[event.seat]} conceded"
        if isinstance(event, Marched):
            return f"when {names[event.seat]} marched"
    if not step.events and step.part in _PLACES_OF_PASSES:
        return _PLACES_OF_PASSES[step.part]
    return _PLACES_IN_A_TURN[step.part]


# ---- The whole game


def describe_luck(yard: float, luck: float, name: str, players: int, ants_lost: int) -> str:
    """Say whom the board, and the cards and dice, favoured.

    `yard` and `luck` are what each added to the player's chance of winning. `ants_lost` is how
    many of the player's ants the events killed.
    """
    scale = players / 2  # among more players, each has less chance to lose
    cards = "were about even"
    if abs(luck * scale) >= _CLEAR_LUCK:
        cards = f"favoured {name}" if luck > 0 else f"were against {name}"
    if ants_lost >= _HEAVY_LOSS and luck * scale > -_CLEAR_LUCK:
        cards += f", though events cost {name} {ants_lost} ants"
    if abs(yard * scale) < _CLEAR_YARD:
        return f"On balance, the cards and dice {cards}."
    board = f"favoured {name}" if yard > 0 else f"was against {name}"
    return f"The board {board}. On balance, the cards and dice {cards}."


def describe_largest_swing(
    number: int, turn: ReviewedTurn, seat: int, possessive: str, whose_turn: str
) -> str:
    """Tell the turning point that moved a seat's chance most, by its number on the chart."""
    before = describe_chance(turn.before[seat])
    after = describe_chance(turn.after[seat])
    change = f"{possessive} chance went from {before} to {after}"
    return f"Turning point {number}, {whose_turn} turn in round {turn.round}: {change}."


def describe_tally(tally: Tally, subject: str, last_round: int | None) -> str:
    """Give a count: "You could have cleared a square on 9 turns, and did on 6."."""
    wording = _COUNTS[tally.opportunity]
    if tally.possible == 1:
        return f"In round {tally.missed_rounds[0]}, {subject} {wording.only_once}."
    possible = words.count(tally.possible, wording.unit)
    missed = tally.possible - tally.taken
    clause = wording.sentence.format(possible=possible, taken=tally.taken or "none", missed=missed)
    if last_round is not None:
        return f"Up to round {last_round}, while the game was still open, {subject} {clause}."
    return f"{'You' if subject == 'you' else subject} {clause}."


def describe_missed_rounds(tally: Tally) -> str:
    """Say where in the log to look for a tally's misses, or return "" if that is no help."""
    rounds = [str(number) for number in tally.missed_rounds]
    if tally.possible == 1 or len(rounds) > _MAX_ROUNDS_LISTED:
        return ""
    noun = "rounds" if len(rounds) > 1 else "round"
    return f"To see the misses, look at {noun} {words.listed(rounds)}."
