"""How one move differs from another, for the better. The network gives no reasons, so each is a
fact of the two positions that the moves lead to."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from anthill import insight
from anthill.actions import Accept, Action, Ask, Attack, Meld, Pass
from anthill.board import Mask, Terrain, beside, square_name, squares_in
from anthill.bots.judgement import best_meld, swap_cards
from anthill.cards import Kind
from anthill.game import Game
from anthill.phases.nest import MELD_KINDS
from anthill.phases.scout import REGROUP_CARDS
from anthill.view import View, view_of
from tui.text import words
from tui.text.habits import Habit

NONE_TO_NAME = "no simple difference was found"
_WORTH_A_SECOND_MENTION = 0.8


class Difference(NamedTuple):
    """One way in which the position after a better move differs from that after a worse."""

    worth: float  # roughly, in squares. It only decides which to name
    text: str
    habit: Habit | None = None

    @property
    def is_slight(self) -> bool:
        """Such as one ant more: true, but seldom why a move was a mistake."""
        return self.worth < 0.5


def reason(found: Sequence[Difference]) -> str:
    also = [each for each in found[1:2] if each.worth >= _WORTH_A_SECOND_MENTION]
    return "; and ".join(each.text for each in [*found[:1], *also]) or NONE_TO_NAME


def differences(view: View, better: Action, worse: Action) -> list[Difference]:
    """The weightiest first."""
    good, poor = _after(view, better), _after(view, worse)
    found = [*_in_ground(view, good, poor), *_at_the_front(view, good, poor)]
    if view.round != view.options.rounds or view.ask is not Ask.NEST:
        found += [*_in_reach(view, good, poor), *_in_hand(view, good, poor)]
        if view.options.regroup and isinstance(worse, Meld) and better == Pass():
            found.append(Difference(1.5, f"it regroups, and draws {REGROUP_CARDS} cards"))
    if isinstance(worse, Attack) and _stakes_all(view, worse) and not _stakes_all(view, better):
        stack = square_name(worse.source)
        found.append(Difference(1, f"it does not risk the whole stack on {stack} to their answer"))
    return sorted(found, key=lambda each: -each.worth)


def against_a_trade(
    seat: int, before: Sequence[View], after: Sequence[View], names: Sequence[str]
) -> list[Difference]:
    found = list(_in_hand(before[seat], before[seat], after[seat]))
    for was, now in zip(before, after, strict=True):
        if was.seat != seat and was.hand != now.hand:
            gave = f"the trade gave {names[was.seat]}"
            if (brood := _brood(now)) > (less := _brood(was)):
                text = (
                    f"{gave} a meld that could hatch {brood}, where that hand had {less or 'none'}"
                )
                found.append(Difference(brood - less, text))
            if attack := _best_attack(now._replace(hand=tuple(swap_cards(now.hand, was.hand)))):
                text = f"{gave} {words.card(attack.card)}, a threat to {square_name(attack.target)}"
                found.append(Difference(1.5, text))
    habit = None if before[seat].turn == seat else Habit.TRADES  # it is about a rival's offers
    return sorted((each._replace(habit=habit) for each in found), key=lambda each: -each.worth)


def _after(view: View, move: Action) -> View:
    """As the move's phase ends, if no attack is answered and the attacker moves in."""
    ends: list[View] = []
    game = Game.from_view(view, Random(0)).copy(lambda s: ends.append(view_of(s, view.seat)))
    game.apply(move)
    while not ends and game.state.ask in (Ask.DEFEND, Ask.PRESS, Ask.MOVE_IN):
        game.apply(Accept() if game.state.ask is Ask.MOVE_IN else Pass())
    return ends[0] if ends else game.view(view.seat)


def _held(view: View) -> Mask:
    return view.colonies[view.seat].held


def _in_ground(view: View, good: View, poor: View) -> Iterator[Difference]:
    for spots, worth, name in ((view.yard.covered, 4, "Covered"), (view.yard.dry, 1.2, "Dry")):
        if (more := (_held(good) & spots).bit_count() - (_held(poor) & spots).bit_count()) > 0:
            square = squares_in(_held(good) & spots & ~_held(poor))[0]
            verb = "keeps" if view.owner(square) == view.seat else "takes"
            text = f"it {verb} {square_name(square)}, which is {name}"
            # A spot that is left empty in a fight may yet be hatched on.
            is_lapse = view.terrain(square) is Terrain.COVERED and view.ask is Ask.NEST
            yield Difference(worth * more, text, Habit.COVERED if is_lapse else None)
    taken, other = (len(each.squares(view.seat)) - _held(view).bit_count() for each in (good, poor))
    left, others_left = ((each.occupied() ^ _held(each)).bit_count() for each in (good, poor))
    habit = {Ask.NEST: Habit.SPREAD, Ask.FIGHT: Habit.ATTACK}.get(view.ask or Ask.WORK)
    if taken > other >= 0:
        text = f"it takes {words.count(taken, 'square')}, not {other or 'none'}"
        yield Difference(taken - other + max(0, others_left - left), text, habit)
    elif left < others_left:
        text = f"it leaves the enemy {words.count(others_left - left, 'square')} fewer"
        yield Difference(others_left - left, text, habit)
    hatched, fewer = (v.population(view.seat) - view.population(view.seat) for v in (good, poor))
    if hatched > fewer >= 0:
        yield Difference(0.2 * (hatched - fewer), f"it hatches {hatched}, not {fewer or 'none'}")
    killed, fewer = (
        sum(view.population(rival) - each.population(rival) for rival in view.rivals())
        for each in (good, poor)
    )
    if killed > fewer:
        yield Difference(0.2 * (killed - fewer), f"it kills {killed}, not {fewer or 'none'}")


def _steps_to_covered(view: View) -> list[tuple[int, int]]:
    """How far each Covered spot is, over empty squares; 0 for our own. The nearest first."""
    found, ring = list[tuple[int, int]](), _held(view)
    closed = view.occupied() | view.yard.slab
    for steps in range(6):
        found += [(steps, square) for square in squares_in(ring & view.yard.covered)]
        ring = beside(ring) & ~closed
        closed |= ring
    return found


def _in_reach(view: View, good: View, poor: View) -> Iterator[Difference]:
    spots = _steps_to_covered(good), _steps_to_covered(poor)
    for (steps, square), (more, _) in zip(*spots, strict=False):
        if 0 < steps < more:
            near, fewer = (sum(0 < far <= steps for far, _ in each) for each in spots)
            away = words.count(steps, "step")
            text = f"it is {away} from the Covered spot on {square_name(square)}, which is nearer"
            if fewer:
                text = f"it has {near} free Covered spots within {away}, not {fewer}"
            yield Difference(2, text, Habit.COVERED if view.ask is Ask.NEST else None)
        if steps != more:
            break
    room, less = (sum(not each.ants[site] for site in each.sites()) for each in (good, poor))
    if room > less:
        text = f"it has {words.count(room, 'empty square')} in reach next, not {less or 'none'}"
        yield Difference(0.3 * (room - less), text)


def _best_attack(view: View) -> Attack | None:
    clearing = [
        a for a in view._replace(attack=None).attacks() if insight.squares_cleared_by(view, a)
    ]
    return max(
        clearing, key=lambda attack: len(insight.squares_cleared_by(view, attack)), default=None
    )


def _stakes_all(view: View, move: Action) -> bool:
    if not isinstance(move, Attack):
        return False
    return insight.risk_of(view, move).ants_lost >= view.ants[move.source]


def _at_the_front(view: View, good: View, poor: View) -> Iterator[Difference]:
    habit = Habit.FRONT if view.ask is Ask.NEST else None
    safer, risky = insight.squares_at_risk(good), insight.squares_at_risk(poor)
    if len(safer) < len(risky) and view.ask is not Ask.WORK:
        lines = insight.threats(poor)
        way = max((w for w in lines if set(lines[w]) - set(safer)), key=lambda w: len(lines[w]))
        square, size = square_name(way[1]), len(lines[way])
        text = f"it does not leave {square} where a Fight {poor.ants[way[1]]} or better takes it"
        if size > 1:
            cut = len(insight.threats(good).get(way, ())) or "none"
            text = f"it cuts an overrun that could enter at {square} from {size} squares to {cut}"
        yield Difference(0.7 * (len(risky) - len(safer)), text, habit)
    stack, less = (max((v.ants[s] for s in v.front()), default=0) for v in (good, poor))
    if habit and stack > less > 0 and view.round != view.options.rounds:
        text = f"its largest stack at the front is {stack}, not {less}"
        yield Difference(0.2 * (min(stack, 10) - min(less, 10)), text, habit)


def _brood(view: View, second: bool = False) -> int:
    """What the hand will hatch at its next chance, if the dice change nothing."""
    later = insight.view_at_next_meld(view)
    meld = best_meld(later)
    if meld and second:
        return _brood(view._replace(hand=tuple(swap_cards(view.hand, meld.cards))))
    return later.brood(meld.cards, later.tokens) if meld else 0


def _in_hand(view: View, good: View, poor: View) -> Iterator[Difference]:
    instead = swap_cards(poor.hand, good.hand)
    attack, other = _best_attack(good), _best_attack(poor)
    if attack and (line := insight.squares_cleared_by(good, attack)):
        more = len(line) - (len(insight.squares_cleared_by(poor, other)) if other else 0)
        if more > 0:
            text = f"it has {words.card(attack.card)} ready to clear {words.line(line)}"
            habits = {Ask.NEST: Habit.FRONT, Ask.WORK: Habit.ATTACK}
            yield Difference(1.2 * more, text, habits.get(view.ask or Ask.FIGHT))
    habit = Habit.MELD if view.ask is Ask.WORK else None
    if (brood := _brood(good)) > (less := _brood(poor)):
        text = f"it keeps a meld that hatches {brood}, not {less or 'none'}"
        yield Difference(0.6 * (brood - less), text, habit)
    elif (brood := _brood(good, second=True)) > (less := _brood(poor, second=True)):
        yield Difference(0.2 * (brood - less), f"it keeps a second meld, of {brood}")
    for kind in MELD_KINDS:
        if good.cards(kind) and not poor.cards(kind) and not _brood(good):
            yield Difference(0.7, f"it keeps a {kind} card", habit)
    dropped = len(poor.cards(Kind.FIGHT)) - len(good.cards(Kind.FIGHT))
    if dropped > 0 and view.ask is Ask.WORK and not insight.enemy_is_near(view):
        fighters = words.cards(card for card in instead if card.kind is Kind.FIGHT)
        text = f"it drops {fighters}, with no enemy within three squares"
        yield Difference(1.5, text, Habit.DROP)
    elif dropped < 0 and insight.enemy_is_near(view):
        fighters = words.count(len(good.cards(Kind.FIGHT)), "Fight card")
        fewer = len(poor.cards(Kind.FIGHT)) or "none"
        yield Difference(0.5, f"it keeps {fighters}, not {fewer}, with an enemy near")
    for kind in MELD_KINDS:
        ours, theirs = good.cards(kind)[-1:], poor.cards(kind)[-1:]
        if theirs and ours > theirs:
            text = f"it keeps {words.card(ours[0])} as its best, not {words.card(theirs[0])}"
            yield Difference(0.1 * (ours[0] - theirs[0]), text)
    if (saved := sum(good.tokens[1:]) - sum(poor.tokens[1:])) > 0:
        yield Difference(0.15 * saved, f"it saves {words.count(saved, 'Dig or Breed token')}")
