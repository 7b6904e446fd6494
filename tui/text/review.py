"""The sentences of a game's review: about one decision, one turn, or the whole game.

Moves are compared with those of the `expert` bot. The *proposed* move is the one that the game's
prompt offers by default. A turn's *swing* is the change that it made in a chance of winning, and a
*turning point* is a turn with a large swing that had one main cause. The *yard* is the board.

The cost of a move is given in one of two units. A *mistake* costs points, which are percentage
points of the chance of winning. A *slip* costs few points, but at least a square of the final lead.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from anthill import events as ev
from anthill.actions import Ask
from anthill.board import square_name
from anthill.bots.proposals import propose
from anthill.review.course import Cause, ChanceChange, Chances, ReviewedTurn
from anthill.review.turning_points import TurningPoint
from anthill.review.verdicts import NOISE_POINTS, Verdict
from anthill.state import Phase
from anthill.view import View
from tui.text import reasons, words
from tui.text.habits import Habit
from tui.text.hints import describe_move


class _Thresholds(NamedTuple):
    """The changes in the chance of winning that are called "a little" and "clearly"."""

    slight: float
    clear: float


_YARD_THRESHOLDS = _Thresholds(slight=0.06, clear=0.15)
_LUCK_THRESHOLDS = _Thresholds(slight=0.15, clear=0.4)
MIN_DECISIVE_SWING = 0.12  # the smallest swing for which one turn is said to have decided a game
MIN_NAMED_SHARE = 20  # a cause is named if it accounts for this percentage of a turn's swing
_FAR_LARGER = (
    1.5  # a later swing must exceed the crossing turn's by this factor to be named instead
)
MAX_NAMED_ROUNDS = 3  # a longer list is given as a count

_DECISION_NAMES = {
    Phase.WORKER: "discard",
    Phase.FIGHT: "choice in a fight",
    Phase.NEST: "choice in hatching",
}


def describe_chances(by_seat: Chances, names: Sequence[str]) -> str:
    """Give each player's chance of winning: "ann 60%, bob 40%"."""
    return ", ".join(f"{name} {chance:.0%}" for name, chance in zip(names, by_seat, strict=True))


def describe_start(yard: Chances, first_draw: Chances, names: Sequence[str]) -> str:
    """Give the chances at the start: from the board alone, and then after the first draw."""
    return (
        f"On this yard, equal players would have {describe_chances(yard, names)}. "
        f"With the order of play, and after the first draw: {describe_chances(first_draw, names)}."
    )


# ---- One decision


def describe_played_move(judged: Verdict, names: Sequence[str]) -> str:
    """Say which move was played: "ann chose to hold". Add "as proposed" to a proposed mistake."""
    text = f"{names[judged.view.seat]} chose to {describe_move(judged.view, judged.played, names)}"
    if judged.is_mistake and judged.played == propose(judged.view):
        text += ", as proposed"
    return text


def describe_verdict(judged: Verdict, names: Sequence[str]) -> str:
    """Say how a decision compares with `expert`'s, and what it cost."""
    choice = describe_played_move(judged, names)
    points = words.count(judged.points, "point")
    if judged.trade and judged.is_mistake:
        return (
            f"In hindsight, a mistake of about {points}: {choice}. "
            f"Not trading was better: {_explain(judged, names)}."
        )
    if judged.trade:
        return f"{choice}. In hindsight, it cost little or nothing."
    if judged.played == judged.better:
        return f"{choice}, as expert would."

    better = describe_move(judged.view, judged.better, names)
    if judged.is_mistake:
        grade = f"A mistake of about {points}"
    elif judged.is_slip:
        grade = f"A slip of about {_describe_cost(judged)}, too small to be a mistake"
    else:
        return f"{choice}. Expert would {better}, but it is too close to call."
    return f"{grade}: {choice}. Expert would {better}: {_explain(judged, names)}."


def describe_second_try(first: Verdict, second: Verdict | None, names: Sequence[str]) -> str:
    """Judge the move that a player tries in the review, in place of the one that was played."""
    if second is None:
        return "That move cannot be weighed: it depends on a rival's answer."
    move = words.sentence(f"you would {describe_move(second.view, second.played, names)}")
    if second.played == first.played:
        return f"{move} That is the move that was played."
    if second.played == first.better:
        return f"{move} Yes! It is about {_describe_cost(first)} better: {_explain(first, names)}."
    if not (second.is_mistake or second.is_slip):
        return f"{move} Good: that is too close to expert's move to call."

    if first.is_slip:
        has_improved = second.loss < first.loss - 0.5
    else:
        has_improved = second.points < first.points - 1
    grade = "Better, but still" if has_improved else "No better: it is"
    if first.is_slip or second.points < 2:
        gap = _describe_cost(second)
    else:
        gap = words.count(second.points, "point")  # the unit that the first move was given in
    return f"{move} {grade} about {gap} short of expert's move: {_explain(second, names)}."


def differences(judged: Verdict, names: Sequence[str]) -> list[reasons.Difference]:
    """List the ways in which the better move beats the played one, the most important first."""
    if judged.trade:
        before, after = judged.trade
        return reasons.against_a_trade(judged.view.seat, before, after, names)
    return reasons.differences(judged.view, judged.better, judged.played)


def _explain(judged: Verdict, names: Sequence[str]) -> str:
    """Say why the better move is better, or admit that this is not clear."""
    found = differences(judged, names)
    if not found:
        return f"it is not clear why, as {reasons.NONE_TO_NAME}"
    if found[0].is_slight:
        return f"it is not clear why, though {found[0].text}"
    return reasons.reason(found)


def _describe_cost(judged: Verdict) -> str:
    """Give a slip's cost in squares, and any other move's in points."""
    if judged.is_slip:
        return words.count(round(judged.loss), "square")
    return words.count(judged.points, "point")


# ---- One turn


def describe_turning_point(point: TurningPoint, names: Sequence[str]) -> str:
    """Say what happened at a turning point, and how far it moved the chances."""
    turn = point.turn
    kind = "a choice" if point.cause.is_choice else "luck"
    swing = _describe_swing(turn, turn.most_affected, names)
    return f"Round {turn.round}, {kind}: {describe_cause(point, names)}. That turn, {swing}."


def _describe_swing(turn: ReviewedTurn, seat: int, names: Sequence[str]) -> str:
    return f"{names[seat]} went from {turn.before[seat]:.0%} to {turn.after[seat]:.0%}"


def describe_cause(point: TurningPoint, names: Sequence[str], briefly: bool = False) -> str:
    """Describe the cause of a turning point, as a clause.

    The clause has no possessive in it, so one of the names may be "you".
    """
    if point.choice:
        is_mistake = point.cause is Cause.MISTAKE
        return _describe_choice(point.choice, names, is_mistake=is_mistake, briefly=briefly)
    if point.cause is Cause.CONCESSION:
        return _describe_concession(point.events, names)
    for event in point.events:
        if isinstance(event, ev.Fought) and event.answer:
            attack = f"the attack on {square_name(event.attack.target)}"
            answer = words.card(event.answer)
            return f"{names[event.rival]} answered {attack} with {answer}, killing {event.lost}"
    if point.cause is Cause.ROLL:
        return _describe_roll(point, names, briefly)
    return _describe_draw(point, names, briefly)


def _describe_choice(judged: Verdict, names: Sequence[str], is_mistake: bool, briefly: bool) -> str:
    view = judged.view
    name = names[view.seat]
    if briefly:
        quality = "costly" if is_mistake else "strong"
        decision = "trade" if judged.trade else _DECISION_NAMES[view.phase]
        return f"{name} made a {quality} {decision}"

    played = describe_move(view, judged.played, names)
    better = describe_move(view, judged.better, names)
    if judged.trade:
        return f"{name} chose to {played}, which in hindsight was a bad trade"
    if is_mistake:
        return f"{name} chose to {played}, where expert would {better}"
    # For a good move, `better` is the player's own, and `played` is the proposed move that it beat.
    return f"{name} chose to {better}. Beside the proposed move, {_explain(judged, names)}"


def _describe_concession(events: Sequence[ev.Event], names: Sequence[str]) -> str:
    eliminations = [event for event in events if isinstance(event, ev.Eliminated)]
    conceders = [names[event.seat] for event in eliminations if event.conceded]
    if conceders:
        return f"{words.listed(conceders)} conceded"
    return "the players agreed to stop"


def _describe_roll(point: TurningPoint, names: Sequence[str], briefly: bool) -> str:
    roller = names[point.turn.seat]
    effects = []
    deaths = [event for event in point.events if isinstance(event, ev.Killed)]
    for seat in dict.fromkeys(death.seat for death in deaths):
        own_deaths = [death for death in deaths if death.seat == seat]
        ants = sum(death.ants for death in own_deaths)
        effect = f"cost {names[seat]} {words.count(ants, 'ant')}"
        if not briefly:
            effect += f" on {words.squares(death.square for death in own_deaths)}"
        effects.append(effect)
    for event in point.events:
        if isinstance(event, ev.Gained):
            effects.append(f"gave {names[event.seat]} {words.tokens(event.tokens)}")
        elif isinstance(event, ev.Drew) and event.cards:
            effects.append(f"gave {roller} {words.cards(event.cards)}")

    rolls = [event.roll for event in point.events if isinstance(event, ev.Rolled)]
    event_names = dict.fromkeys(words.event_name(roll) for roll in rolls)
    # A Double does nothing but bring two more rolls.
    text = f"{roller} rolled {words.listed(name for name in event_names if name != 'Double')}"
    if effects:
        text += f", and that {words.listed(effects)}"
    return text


def _describe_draw(point: TurningPoint, names: Sequence[str], briefly: bool) -> str:
    seat = point.turn.seat
    quality = "well" if point.turn.swings[seat] > 0 else "badly"
    text = f"{names[seat]} drew {quality}"
    if point.cause is Cause.COVERED:
        text += " from Covered spots"
    elif point.cause is Cause.RESUPPLY:
        text += " as the turn ended"
    if briefly:
        return text
    draws = [event for event in point.events if isinstance(event, ev.Drew)]
    cards = [card for draw in draws for card in draw.cards]
    return f"{text} ({words.cards(cards)})"


# ---- The whole game: a colony's totals, and its luck


def describe_totals(seat: int, events: Sequence[ev.Event], end: View, names: Sequence[str]) -> str:
    """Give a colony's totals for the game. They build up slowly, so no single turn shows them."""
    drawn = 0
    collected = [0, 0, 0]  # Food, Dig and Breed
    hatched = 0
    lost_to_events = 0
    lost_in_fights = 0
    for event in events:
        match event:
            case ev.Drew() if event.seat == seat:
                drawn += event.number
            case ev.Gained() if event.seat == seat:
                for kind, amount in enumerate(event.tokens):
                    collected[kind] += amount
            case ev.Hatched() if event.seat == seat:
                hatched += event.ants
            case ev.Killed() if event.seat == seat:
                lost_to_events += event.ants
            case ev.Fought() if event.seat == seat:
                lost_in_fights += event.lost
            case ev.Fought() if event.rival == seat:
                lost_in_fights += event.killed
            case ev.Overran() if event.rival == seat:
                lost_in_fights += sum(ants for _, ants in event.stacks)

    text = (
        f"{names[seat]} drew {words.count(drawn, 'card')}, collected {words.tokens(collected)}, "
        f"and hatched {words.count(hatched, 'ant')}. "
        f"Ants lost: {lost_to_events} to events and {lost_in_fights} in fights."
    )
    unspent = end.colonies[seat].tokens
    if any(unspent):
        text += f" Never spent: {words.tokens(unspent)}."
    return text


def describe_luck(yard: float | None, luck: float, name: str, players: int) -> str:
    """Say whether the board, and the draws and dice, favoured a player.

    `yard` and `luck` are what each added to the chance of winning. `yard` is None for a game that
    was copied from the middle of another.
    """
    scale = players / 2  # among more players, each has less chance to lose
    luck_bias = _describe_bias(luck * scale, _LUCK_THRESHOLDS, name)
    dice = f"the draws and dice {luck_bias or 'were about even'}"
    if yard is None:
        return words.sentence(dice)
    yard_bias = _describe_bias(yard * scale, _YARD_THRESHOLDS, name)
    if not yard_bias and not luck_bias:
        return "The yard, the draws and the dice were about even."
    return f"The yard {yard_bias or 'was about even'}, and {dice}."


def _describe_bias(gain: float, thresholds: _Thresholds, name: str) -> str | None:
    """Return a phrase such as "went clearly for ann", or None if the gain is too small."""
    if abs(gain) < thresholds.slight:
        return None
    degree = "a little" if abs(gain) < thresholds.clear else "clearly"
    direction = "for" if gain > 0 else "against"
    return f"went {degree} {direction} {name}"


# ---- The whole game: the turn that decided it


def describe_deciding_turn(
    turns: Sequence[ReviewedTurn], points: Sequence[TurningPoint], seat: int, names: Sequence[str]
) -> str:
    """Say which turn decided the game for a seat, or that no single turn did.

    The first candidate is the crossing: the turn after which the seat's chance stayed on its final
    side of an even chance. A later turn is named instead if its swing was far larger.
    """
    has_won = turns[-1].after[seat] > 0
    direction = 1 if has_won else -1
    even_chance = 1 / len(names)

    def swing_towards_result(turn: ReviewedTurn) -> float:
        return direction * turn.swings[seat]

    begun_on_other_side = [
        index
        for index, turn in enumerate(turns)
        if direction * (turn.before[seat] - even_chance) < 0
    ]
    crossing_index = max(begun_on_other_side, default=0)
    crossing = turns[crossing_index]
    decisive = max(turns[crossing_index:], key=swing_towards_result)
    if swing_towards_result(decisive) <= _FAR_LARGER * swing_towards_result(crossing):
        decisive = crossing

    point = _find_turning_point(decisive, points, seat, players=len(names))
    # The last turn always swings to the final result, so it is named only if it has a clear cause.
    is_worth_naming = point is not None or decisive is not turns[-1]
    if swing_towards_result(decisive) >= MIN_DECISIVE_SWING and is_worth_naming:
        opening = "It turned" if decisive is crossing else "The largest step came"
        if point:
            cause = f"when {describe_cause(point, names, briefly=True)}"
        else:
            cause = _describe_mixed_causes(decisive, seat, names)
        swing = _describe_swing(decisive, seat, names)
        return f"{opening} in round {decisive.round}, {cause}: {swing}."

    if turns[-1].round - crossing.round < 2:
        return f"It stayed open until round {crossing.round}."
    side = "above" if has_won else "below"
    since = f"after round {crossing.round}" if begun_on_other_side else "from the start"
    return f"No single turn decided it: {names[seat]} stayed {side} an even chance {since}."


def _find_turning_point(
    turn: ReviewedTurn, points: Sequence[TurningPoint], seat: int, players: int
) -> TurningPoint | None:
    """Return the turning point that explains this seat's swing in a turn, if there is one."""
    # With two players, one's gain is the other's loss. With more, a turning point may explain only
    # a rival's swing.
    is_about_seat = players == 2 or turn.most_affected == seat
    for point in points:
        if point.turn is turn and (is_about_seat or point.cause is Cause.CONCESSION):
            return point
    return None


def _describe_mixed_causes(turn: ReviewedTurn, seat: int, names: Sequence[str]) -> str:
    """Name everything that had a fair share in a swing that no single cause explains."""
    swing = turn.swings[seat]
    shares = Counter[str]()
    for step in turn.steps:
        shares[_name_cause(step)] += round(100 * step.swing(seat) / swing)
    causes = words.listed(cause for cause, share in shares.items() if share >= MIN_NAMED_SHARE)
    mover = names[turn.seat]
    possessive = "your" if mover == "you" else f"{mover}'s"
    text = f"from {causes} in {possessive} turn"

    events = [event for step in turn.steps for event in step.events]
    deaths = [event for event in events if isinstance(event, ev.Killed) and event.seat == seat]
    killed = sum(death.ants for death in deaths)
    if killed and swing < 0:
        text += f", in which the roll cost {names[seat]} {words.count(killed, 'ant')}"
    return text


def _name_cause(step: ChanceChange) -> str:
    if not step.cause.is_choice:
        return "the roll" if step.cause is Cause.ROLL else "the cards drawn"
    event_types = {type(event) for event in step.events}
    if step.phase is Phase.WORKER:
        return "a trade" if ev.Traded in event_types else "the cards kept"
    if step.phase is Phase.FIGHT:
        return "the fighting" if ev.Fought in event_types else "the lack of an attack"
    if step.phase is Phase.NEST:
        return "the hatching" if ev.Hatched in event_types else "the lack of a brood"
    return "the last moves"


# ---- The whole game: the habit to change


def habit_to_change(verdicts: Sequence[Verdict], name: str, names: Sequence[str]) -> str:
    """Recommend the habit of good play whose lapses cost the player most.

    A lapse is a decision that went against the habit. Lapses are weighed in points. In a game that
    was never close they cost few points, and then they are weighed in squares.
    """
    lapses = _group_by_habit(verdicts, names)
    points_lost = {}
    squares_lost = {}
    for habit, decisions in lapses.items():
        points_lost[habit] = sum(judged.points for judged in decisions)
        squares_lost[habit] = sum(judged.loss for judged in decisions if judged.is_slip)

    if max(points_lost.values(), default=0) > NOISE_POINTS:
        habit = max(lapses, key=lambda habit: points_lost[habit])
        costly = [judged for judged in lapses[habit] if judged.points]
        worst_points = max(judged.points for judged in costly)
        worst_cost = f"{words.count(worst_points, 'point')} of chance"
        return _recommend_habit(habit, costly, worst_cost, name)
    if any(squares_lost.values()):
        habit = max(lapses, key=lambda habit: squares_lost[habit])
        slips = [judged for judged in lapses[habit] if judged.is_slip]
        worst_slip = max(slips, key=lambda judged: judged.loss)
        return _recommend_habit(habit, slips, _describe_cost(worst_slip), name)
    return _recommend_no_habit(verdicts)


def _group_by_habit(
    verdicts: Sequence[Verdict], names: Sequence[str]
) -> dict[Habit, list[Verdict]]:
    """Group the decisions that cost something by the habit that would have avoided them."""
    lapses: dict[Habit, list[Verdict]] = {}
    for judged in verdicts:
        if judged.points <= 1 and not judged.is_slip:
            continue
        found = differences(judged, names)
        if found and found[0].habit and not found[0].is_slight:
            lapses.setdefault(found[0].habit, []).append(judged)
    return lapses


def _recommend_habit(habit: Habit, lapses: Sequence[Verdict], worst_cost: str, name: str) -> str:
    rounds = list(dict.fromkeys(str(judged.view.round) for judged in lapses))
    if len(rounds) == 1:
        when = f"round {rounds[0]}"
    elif len(rounds) <= MAX_NAMED_ROUNDS:
        when = f"rounds {words.listed(rounds)}"
    else:
        when = f"{len(rounds)} rounds"

    cost = f"for about {worst_cost}"
    if len(lapses) > 1:
        cost = f"for up to {worst_cost} a time"

    lapse = habit.lapse
    if habit is Habit.ATTACK and all(judged.view.ask is Ask.WORK for judged in lapses):
        lapse = "discarded the card for a capture"
    return f"Next time, {habit.advice}: {name} {lapse} in {when}, {cost}."


def _recommend_no_habit(verdicts: Sequence[Verdict]) -> str:
    """Say that no habit would have helped, and point to the worst decision, if any was bad."""
    text = "No habit in How to win would have helped much"
    mistakes = [judged for judged in verdicts if judged.is_mistake]
    slips = [judged for judged in verdicts if judged.is_slip]
    if mistakes:
        worst = max(mistakes, key=lambda judged: (judged.points, judged.loss))
    elif slips:
        worst = max(slips, key=lambda judged: judged.loss)
    else:
        return f"{text}."
    return f"{text}, but a choice in round {worst.view.round} cost about {_describe_cost(worst)}."
