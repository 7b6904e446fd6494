"""A review, in sentences."""

from collections.abc import Sequence

from anthill import events as ev
from anthill.board import square_name
from anthill.bots.proposals import propose
from anthill.phases import setup
from anthill.phases.event import EVENTS
from anthill.review import Cause, Chances, Turn, TurningPoint, Verdict
from anthill.view import View
from tui.text import hints, words
from tui.text.hints import to_do

_EVEN_YARD = 6  # a difference in `setup.shares` of less than one Covered spot


def chances(each: Chances, names: Sequence[str]) -> str:
    return ", ".join(f"{name} {chance:.0%}" for name, chance in zip(names, each, strict=True))


def yard(start: View, opening: Chances, names: Sequence[str]) -> str:
    shares = setup.shares([colony.held for colony in start.colonies], start.yard)
    most, least = shares.index(max(shares)), shares.index(min(shares))
    favoured = "The yard favoured nobody."
    if shares[most] - shares[least] > _EVEN_YARD:
        more = f"{shares[most] / max(1, shares[least]) - 1:.0%} more than {names[least]}'s"
        favoured = f"The yard favoured {names[most]}: the nearest ground was worth {more}."
    return f"{favoured} With the first draw, equal players would have {chances(opening, names)}."


def fortunes(seat: int, events: Sequence[ev.Event], end: View, names: Sequence[str]) -> str:
    """What built up slowly, and so shows in no single turn."""
    own = [event for event in events if getattr(event, "seat", None) == seat]
    drawn = sum(event.number for event in own if isinstance(event, ev.Drew))
    gained = [event.tokens for event in own if isinstance(event, ev.Gained)]
    collected = words.tokens([sum(tokens[kind] for tokens in gained) for kind in range(3)])
    hatched = sum(event.ants for event in own if isinstance(event, ev.Hatched))
    struck = sum(event.ants for event in own if isinstance(event, ev.Killed))
    fights = [event for event in events if isinstance(event, ev.Fought)]
    fallen = sum(f.lost for f in fights if f.seat == seat)
    fallen += sum(f.killed for f in fights if f.rival == seat)
    overruns = [e for e in events if isinstance(e, ev.Overran) and e.rival == seat]
    fallen += sum(ants for overrun in overruns for _, ants in overrun.stacks)
    unspent = words.tokens(end.colonies[seat].tokens)
    return (
        f"{names[seat]} drew {words.count(drawn, 'card')}, collected {collected or 'no tokens'}, "
        f"and hatched {words.count(hatched, 'ant')}. Events killed {struck} and fights {fallen}."
        + (f" Never spent: {unspent}." if unspent else "")
    )


def _points(chance: float) -> str:
    return words.count(round(100 * chance), "point")


def verdict(found: Verdict, names: Sequence[str]) -> str:
    played, better = (to_do(found.view, move, names) for move in (found.played, found.better))
    chose = f"{names[found.view.seat]} chose to {played}"
    if played == better:
        return f"{chose}, as expert would."
    if found.is_mistake:
        proposed = ", as proposed" if found.played == propose(found.view) else ""
        instead = f"Expert would {better}: {hints.reason(found.view, found.better)}."
        return f"A mistake, worth {_points(found.cost)}: {chose}{proposed}. {instead}"
    worth = f"{_points(found.cost)} at most" if found.cost >= 0.005 else "no better"
    return f"{chose}. Expert would {better}: {worth}, and too close to call."


def turning_point(point: TurningPoint, names: Sequence[str]) -> str:
    turn, seat = point.turn, point.turn.most_affected
    kind = "a choice" if point.cause.is_choice else "luck"
    moved = f"{names[seat]} went from {turn.before[seat]:.0%} to {turn.after[seat]:.0%}."
    return f"Round {turn.round}, {kind}: {what_happened(point, names)} {moved}"


def what_happened(point: TurningPoint, names: Sequence[str]) -> str:
    turn, name = point.turn, names[point.turn.seat]
    if found := point.mistake:
        played, better = (to_do(found.view, move, names) for move in (found.played, found.better))
        return f"{names[found.view.seat]} chose to {played}, where expert would {better}."
    if point.cause is Cause.CONCESSION:
        gone = [names[e.seat] for e in turn.events if isinstance(e, ev.Eliminated) and e.conceded]
        return f"{words.listed(gone)} conceded." if gone else "The players agreed to stop."
    if point.cause is Cause.TRADE:
        deals = (event for event in turn.events if isinstance(event, ev.Traded))
        got = (f"{names[d.rival]}'s {words.card(d.payment)}" for d in deals if d.payment)
        return f"{name} traded for {words.listed(got)}."
    if point.cause is Cause.DRAW:
        cards = next((e.cards for e in turn.events if isinstance(e, ev.Drew)), ())
        how = "well" if turn.swings[turn.seat] > 0 else "badly"
        brood = sum(e.ants for e in turn.events if isinstance(e, ev.Hatched))
        shown = f" ({words.cards(cards)})" if cards else ""
        return f"{name} drew {how}{shown}, and hatched {brood or 'nothing'}."
    return _event(turn, names) if point.cause is Cause.EVENT else _play(point, names)


def _event(turn: Turn, names: Sequence[str]) -> str:
    rolled = [EVENTS[e.roll][0] for e in turn.events if isinstance(e, ev.Rolled)]
    what = words.listed(dict.fromkeys(name for name in rolled if name != "Double"))
    killed = [e for e in turn.events if isinstance(e, ev.Killed)]
    losses = []
    for seat in dict.fromkeys(e.seat for e in killed):
        theirs = [e for e in killed if e.seat == seat]
        ants = words.count(sum(e.ants for e in theirs), "ant")
        losses.append(f"{names[seat]} {ants} on {words.squares(e.square for e in theirs)}")
    if losses:
        return f"{what} cost {words.listed(losses)}."
    extra = [card for e in turn.events[2:] if isinstance(e, ev.Drew) for card in e.cards]
    return f"{names[turn.seat]} rolled {what}{f', and drew {words.cards(extra)}' if extra else ''}."


def _play(point: TurningPoint, names: Sequence[str]) -> str:
    name, done = names[point.turn.seat], []
    for event in point.turn.events:
        match event:
            case ev.Fought(_, rival, attack, answer) if answer:
                card = words.card(answer)
                done.append(f"met {names[rival]}'s {card} on {square_name(attack.target)}")
            case ev.Fought(_, rival, attack, None, killed):
                done.append(f"killed {killed} of {names[rival]}'s on {square_name(attack.target)}")
            case ev.MovedIn(_, squares):
                done.append(f"took {words.line(squares)}")
            case ev.Marched(_, march):
                done.append(f"marched to {words.squares(b for _, b in march.steps)}")
            case ev.Hatched(_, meld, ants):
                done.append(f"hatched {ants} on {words.places(meld.places)}")
    if point.cause is Cause.CARDS:
        done = done or ["did not hatch or attack"]
        return f"{name} {words.listed(done)}, with no clearly better move."
    return f"{name} {words.listed(done)}."
