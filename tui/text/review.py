"""A review, in sentences."""

from collections import Counter
from collections.abc import Sequence

from anthill import events as ev
from anthill.actions import Ask
from anthill.board import square_name
from anthill.bots.proposals import propose
from anthill.phases.event import EVENTS
from anthill.review.course import Cause, ChanceChange, Chances, ReviewedTurn
from anthill.review.turning_points import TurningPoint
from anthill.review.verdicts import NOISE, Verdict
from anthill.state import Phase
from anthill.view import View
from tui.text import reasons, words
from tui.text.habits import Habit
from tui.text.hints import to_do

# In the chance of winning: what is worth a mention, and what is a lot.
_YARD, _LUCK = (0.06, 0.15), (0.15, 0.4)
_DECISIVE = 0.12


def chances(each: Chances, names: Sequence[str]) -> str:
    return ", ".join(f"{name} {chance:.0%}" for name, chance in zip(names, each, strict=True))


def start(yard: Chances, first_draw: Chances, names: Sequence[str]) -> str:
    return (
        f"On this yard, equal players would have {chances(yard, names)}. "
        f"With the order of play, and after the first draw: {chances(first_draw, names)}."
    )


def fortunes(seat: int, events: Sequence[ev.Event], end: View, names: Sequence[str]) -> str:
    """What built up slowly, and so shows in no single turn."""
    own = [event for event in events if getattr(event, "seat", None) == seat]
    drawn = sum(event.number for event in own if isinstance(event, ev.Drew))
    gained = [event.tokens for event in own if isinstance(event, ev.Gained)]
    tokens = [sum(tokens[kind] for tokens in gained) for kind in range(3)]
    hatched = sum(event.ants for event in own if isinstance(event, ev.Hatched))
    struck = sum(event.ants for event in own if isinstance(event, ev.Killed))
    fights = [event for event in events if isinstance(event, ev.Fought)]
    fallen = sum(f.lost for f in fights if f.seat == seat)
    fallen += sum(f.killed for f in fights if f.rival == seat)
    overruns = [e for e in events if isinstance(e, ev.Overran) and e.rival == seat]
    fallen += sum(ants for overrun in overruns for _, ants in overrun.stacks)
    unspent = end.colonies[seat].tokens
    return (
        f"{names[seat]} drew {words.count(drawn, 'card')}, collected {words.tokens(tokens)}, "
        f"and hatched {words.count(hatched, 'ant')}. "
        f"Ants lost: {struck} to events and {fallen} in fights."
        + (f" Never spent: {words.tokens(unspent)}." if any(unspent) else "")
    )


# ---- One decision


def _points(points: int) -> str:
    return words.count(points, "point")


def _cost(found: Verdict) -> str:
    return words.count(round(found.loss), "square") if found.is_slip else _points(found.points)


def differences(found: Verdict, names: Sequence[str]) -> list[reasons.Difference]:
    if found.trade:
        return reasons.against_a_trade(found.view.seat, *found.trade, names)
    return reasons.differences(found.view, found.better, found.played)


def _why(found: Verdict, names: Sequence[str]) -> str:
    why = differences(found, names)
    if not why:
        return f"it is not clear why, as {reasons.NONE_TO_NAME}"
    return f"it is not clear why, though {why[0].text}" if why[0].is_slight else reasons.reason(why)


def chose(found: Verdict, names: Sequence[str]) -> str:
    proposed = ", as proposed" if found.is_mistake and found.played == propose(found.view) else ""
    return f"{names[found.view.seat]} chose to {to_do(found.view, found.played, names)}{proposed}"


def verdict(found: Verdict, names: Sequence[str]) -> str:
    played, better = chose(found, names), to_do(found.view, found.better, names)
    if found.trade and found.is_mistake:
        cost = f"In hindsight, a mistake of about {_points(found.points)}"
        return f"{cost}: {played}. Not trading was better: {_why(found, names)}."
    if found.trade:
        return f"{played}. In hindsight, it cost little or nothing."
    if found.played == found.better:
        return f"{played}, as expert would."
    if found.is_mistake:
        instead = f"Expert would {better}: {_why(found, names)}."
        return f"A mistake of about {_points(found.points)}: {played}. {instead}"
    if found.is_slip:
        instead = f"Expert would {better}: {_why(found, names)}."
        return f"A slip of about {_cost(found)}, too small to be a mistake: {played}. {instead}"
    return f"{played}. Expert would {better}, but it is too close to call."


def second_try(first: Verdict, second: Verdict | None, names: Sequence[str]) -> str:
    if second is None:
        return "That move cannot be weighed: it depends on a rival's answer."
    move = words.sentence(f"you would {to_do(second.view, second.played, names)}")
    if second.played == first.played:
        return f"{move} That is the move that was played."
    if second.played == first.better:
        return f"{move} Yes! It is about {_cost(first)} better: {_why(first, names)}."
    if not (second.is_mistake or second.is_slip):
        return f"{move} Good: that is too close to expert's move to call."
    gained = second.loss < first.loss - 0.5 if first.is_slip else second.points < first.points - 1
    how = "Better, but still" if gained else "No better: it is"
    gap = _cost(second) if first.is_slip or second.points < 2 else _points(second.points)
    return f"{move} {how} about {gap} short of expert's move: {_why(second, names)}."


# ---- One turn


def turning_point(point: TurningPoint, names: Sequence[str]) -> str:
    turn, seat = point.turn, point.turn.most_affected
    kind = "a choice" if point.cause.is_choice else "luck"
    moved = f"{names[seat]} went from {turn.before[seat]:.0%} to {turn.after[seat]:.0%}"
    return f"Round {turn.round}, {kind}: {what_happened(point, names)}. That turn, {moved}."


def what_happened(point: TurningPoint, names: Sequence[str], briefly: bool = False) -> str:
    """A clause with no possessive in it, so that a name may be "you"."""
    events, name = point.events, names[point.turn.seat]
    if found := point.choice:
        return _choice(found, point.cause is Cause.MISTAKE, names, briefly)
    if point.cause is Cause.CONCESSION:
        gone = [names[e.seat] for e in events if isinstance(e, ev.Eliminated) and e.conceded]
        return f"{words.listed(gone)} conceded" if gone else "the players agreed to stop"
    if fights := [event for event in events if isinstance(event, ev.Fought) and event.answer]:
        _, rival, attack, answer, _, lost = fights[0]
        assert answer is not None
        blow = f"the attack on {square_name(attack.target)} with {words.card(answer)}"
        return f"{names[rival]} answered {blow}, killing {lost}"
    if point.cause is Cause.ROLL:
        return _roll(events, name, names, briefly)
    cards = words.cards(card for e in events if isinstance(e, ev.Drew) for card in e.cards)
    how = "well" if point.turn.swings[point.turn.seat] > 0 else "badly"
    source = {Cause.COVERED: " from Covered spots", Cause.RESUPPLY: " as the turn ended"}
    drew = f"{name} drew {how}{source.get(point.cause, '')}"
    return drew if briefly else f"{drew} ({cards})"


def _choice(found: Verdict, is_mistake: bool, names: Sequence[str], briefly: bool) -> str:
    view, name = found.view, names[found.view.seat]
    played, better = (to_do(view, move, names) for move in (found.played, found.better))
    if briefly:
        what = "trade" if found.trade else _MOVES[view.phase]
        return f"{name} made a {'costly' if is_mistake else 'strong'} {what}"
    if found.trade:
        return f"{name} chose to {played}, which in hindsight was a bad trade"
    if is_mistake:
        return f"{name} chose to {played}, where expert would {better}"
    return f"{name} chose to {better}. Beside the proposed move, {_why(found, names)}"


_MOVES = {"worker": "discard", "fight": "choice in a fight", "nest": "choice in hatching"}


def _roll(events: Sequence[ev.Event], name: str, names: Sequence[str], briefly: bool) -> str:
    rolled = [EVENTS[e.roll][0] for e in events if isinstance(e, ev.Rolled)]
    what = words.listed(dict.fromkeys(each for each in rolled if each != "Double"))
    effects, killed = [], [e for e in events if isinstance(e, ev.Killed)]
    for seat in dict.fromkeys(e.seat for e in killed):
        theirs = [e for e in killed if e.seat == seat]
        ants = words.count(sum(e.ants for e in theirs), "ant")
        where = "" if briefly else f" on {words.squares(e.square for e in theirs)}"
        effects.append(f"cost {names[seat]} {ants}{where}")
    for event in events:
        if isinstance(event, ev.Gained):
            effects.append(f"gave {names[event.seat]} {words.tokens(event.tokens)}")
        elif isinstance(event, ev.Drew) and event.cards:
            effects.append(f"gave {name} {words.cards(event.cards)}")
    return f"{name} rolled {what}" + (f", and that {words.listed(effects)}" if effects else "")


# ---- Why the game was lost, or won


def fortune(yard: float | None, luck: float, name: str, players: int) -> str:
    """Each is a gain in the chance of winning. A copy has no yard of its own."""
    scale = players / 2  # among more, each has less chance to lose
    yard, luck = None if yard is None else yard * scale, luck * scale

    def leaned(gain: float, steps: tuple[float, float], even: str) -> str:
        if abs(gain) < steps[0]:
            return even
        how = "a little" if abs(gain) < steps[1] else "clearly"
        return f"went {how} {'for' if gain > 0 else 'against'} {name}"

    dice = f"the draws and dice {leaned(luck, _LUCK, 'were about even')}"
    if yard is None:
        return words.sentence(dice)
    if abs(yard) < _YARD[0] and abs(luck) < _LUCK[0]:
        return "The yard, the draws and the dice were about even."
    return f"The yard {leaned(yard, _YARD, 'was about even')}, and {dice}."


def _part(step: ChanceChange) -> str:
    if not step.cause.is_choice:
        return "the roll" if step.cause is Cause.ROLL else "the cards drawn"
    happened = {type(event) for event in step.events}
    if step.phase is Phase.WORKER:
        return "a trade" if ev.Traded in happened else "the cards kept"
    if step.phase is Phase.FIGHT:
        return "the fighting" if ev.Fought in happened else "the lack of an attack"
    if step.phase is Phase.NEST:
        return "the hatching" if ev.Hatched in happened else "the lack of a brood"
    return "the last moves"


def _mixed(turn: ReviewedTurn, seat: int, names: Sequence[str]) -> str:
    """What had a fair share in a turn's swing."""
    shares = Counter[str]()
    for step in turn.steps:
        shares[_part(step)] += round(100 * step.swing(seat) / turn.swings[seat])
    whose = "your" if names[turn.seat] == "you" else f"{names[turn.seat]}'s"
    causes = words.listed(what for what, share in shares.items() if share >= 20)
    events = [event for step in turn.steps for event in step.events]
    killed = sum(e.ants for e in events if isinstance(e, ev.Killed) and e.seat == seat)
    blow = f", in which the roll cost {names[seat]} {words.count(killed, 'ant')}"
    return f"from {causes} in {whose} turn{blow if killed and turn.swings[seat] < 0 else ''}"


def what_decided(
    turns: Sequence[ReviewedTurn], points: Sequence[TurningPoint], seat: int, names: Sequence[str]
) -> str:
    """The turn after which the seat stayed on one side of an even chance; or else a far larger
    step that came later."""
    way, even = 1 if turns[-1].after[seat] else -1, 1 / len(names)
    astray = [n for n, turn in enumerate(turns) if way * (turn.before[seat] - even) < 0]
    since, *later = turns[astray[-1] if astray else 0 :]
    turn = max([since, *later], key=lambda t: way * t.swings[seat] * (1.5 if t is since else 1))
    point = next((point for point in points if point.turn is turn), None)
    # Between two, one's gain is the other's loss. Among more, a point may explain only a rival's.
    is_about_a_rival = len(names) > 2 and turn.most_affected != seat
    if point and is_about_a_rival and point.cause is not Cause.CONCESSION:
        point = None
    # The last turn always ends at all or nothing, and so needs a cause to be worth naming.
    if way * turn.swings[seat] >= _DECISIVE and (point or turn is not turns[-1]):
        how = "It turned" if turn is since else "The largest step came"
        what = (
            f"when {what_happened(point, names, briefly=True)}"
            if point
            else _mixed(turn, seat, names)
        )
        moved = f"{names[seat]} went from {turn.before[seat]:.0%} to {turn.after[seat]:.0%}"
        return f"{how} in round {turn.round}, {what}: {moved}."
    if turns[-1].round - since.round < 2:
        return f"It stayed open until round {since.round}."
    when = f"after round {since.round}" if astray else "from the start"
    stayed = f"stayed {'above' if way > 0 else 'below'} an even chance {when}"
    return f"No single turn decided it: {names[seat]} {stayed}."


def habit_to_change(verdicts: Sequence[Verdict], name: str, names: Sequence[str]) -> str:
    """The one whose lapses cost most points; or, in a game that was never close, most squares."""
    lapses: dict[Habit, list[Verdict]] = {}
    for found in (found for found in verdicts if found.points > 1 or found.is_slip):
        if (why := differences(found, names)) and why[0].habit and not why[0].is_slight:
            lapses.setdefault(why[0].habit, []).append(found)
    points = {habit: sum(found.points for found in each) for habit, each in lapses.items()}
    squares = {habit: sum(f.loss for f in each if f.is_slip) for habit, each in lapses.items()}
    if max(points.values(), default=0) > NOISE:
        habit = max(points, key=points.__getitem__)
        evidence = [found for found in lapses[habit] if found.points]
        worst = f"{_points(max(found.points for found in evidence))} of chance"
    elif any(squares.values()):
        habit = max(squares, key=squares.__getitem__)
        evidence = [found for found in lapses[habit] if found.is_slip]
        worst = _cost(max(evidence, key=lambda found: found.loss))
    else:
        none = "No habit in How to win would have helped much"
        if not (lesser := [found for found in verdicts if found.is_mistake or found.is_slip]):
            return f"{none}."
        top = max(lesser, key=lambda found: (found.is_mistake and found.points, found.loss))
        return f"{none}, but a choice in round {top.view.round} cost about {_cost(top)}."
    rounds = list(dict.fromkeys(str(found.view.round) for found in evidence))
    when = f"round{'s' if rounds[1:] else ''} {words.listed(rounds)}"
    when = f"{len(rounds)} rounds" if rounds[3:] else when
    cost = f"for up to {worst} a time" if evidence[1:] else f"for about {worst}"
    only_discards = habit is Habit.ATTACK and all(f.view.ask is Ask.WORK for f in evidence)
    lapse = "discarded the card for a capture" if only_discards else habit.lapse
    return f"Next time, {habit.advice}: {name} {lapse} in {when}, {cost}."
