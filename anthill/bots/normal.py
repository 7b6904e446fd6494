"""`normal` plays by rules of thumb, and `easy` by fewer of them."""

from collections import Counter

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Offer, Pass
from anthill.board import NEIGHBOURS
from anthill.bots.base import Bot
from anthill.bots.judgement import Outlook, best_meld, spread, trade_gain, weakest
from anthill.cards import Kind
from anthill.insight import line_of
from anthill.view import View

_NOT_WORTH_TWO_CARDS = 1  # ants


class EasyBot(Bot):
    """A beginner: it knows how to hatch and to fight, but has no plan."""

    def choose(self, view: View) -> Action:
        if view.ask is Ask.NEST:
            return self._hatch(view)
        if view.ask is Ask.FIGHT or view.ask is Ask.PRESS:
            attacks = view.attacks()
            if not attacks:
                return plan_march(view) or Pass()
            clearing = [a for a in attacks if line_of(view, a)]
            overruns = [a for a in clearing if line_of(view, a)[1:]]
            return self.rng.choice(overruns or clearing or attacks)
        return advise(view)

    def _hatch(self, view: View) -> Action:
        meld = best_meld(view)
        if meld is None or not (brood := view.brood(meld.cards, meld.tokens)):
            return Pass()
        sites = view.sites()
        empty = [site for site in sites if not view.ants[site]]
        places = Counter(self.rng.sample(empty, min(brood, len(empty))))
        front = view.front() or sites
        places.update(self.rng.choices(front, k=brood - places.total()))
        return Meld(meld.cards, meld.tokens, tuple(sorted(places.items())))


class NormalBot(Bot):
    """A sensible player: it takes terrain, presses attacks and holds a front."""

    def choose(self, view: View) -> Action:
        return advise(view)


def advise(view: View) -> Action:
    """The same view always gets the same advice."""
    match view.ask:
        case Ask.WORK:
            return Discard(weakest(view, view.excess))
        case Ask.TRADE:
            assert view.offer is not None
            return _answer_offer(view, view.offer)
        case Ask.FIGHT | Ask.PRESS:
            attacks = ranked_attacks(view)
            return attacks[0] if attacks else plan_march(view) or Pass()
        case Ask.DEFEND:
            assert view.attack is not None
            return _defend(view, view.attack)
        case Ask.NEST:
            meld = best_meld(view)
            brood = view.brood(meld.cards, meld.tokens) if meld else 0
            may_regroup = view.options.regroup and view.round != view.options.rounds
            if meld is None or brood <= (_NOT_WORTH_TWO_CARDS if may_regroup else 0):
                return Pass()
            return Meld(meld.cards, meld.tokens, spread(view, brood))
    return Accept()  # move in; agree to call the game


def ranked_attacks(view: View) -> list[Attack]:
    """Every legal attack, best first."""
    attacks = view.attacks()
    if not attacks:
        return attacks
    outlook = Outlook(view)

    def merit(attack: Attack) -> float:
        defenders, level = view.ants[attack.target], attack.card.level
        value = min(level, defenders) - 0.3 * level
        if level >= defenders:
            value += 3 + outlook.worth(attack.target)
            for square in line_of(view, attack)[1:]:
                value += view.ants[square] + 3 + outlook.worth(square)
        return value + 0.02 * min(view.ants[attack.source], 12)

    return sorted(attacks, key=merit, reverse=True)


def plan_march(view: View) -> March | None:
    """Fan out from the stacks that can spare ants, onto the best empty squares."""
    cards = view.cards(Kind.FIGHT)
    if not cards or not view.options.march or view.ask is not Ask.FIGHT:
        return None
    outlook, ants = Outlook(view), list(view.ants)
    steps: list[tuple[int, int]] = []
    for source, target in sorted(view.steps(), key=lambda step: -outlook.worth(step[1])):
        if ants[source] > 1 and not ants[target] and len(steps) < cards[-1].level:
            ants[source] -= 1
            ants[target] += 1
            steps.append((source, target))
    if not steps:
        return None
    return March(next(card for card in cards if card.level >= len(steps)), tuple(steps))


def _defend(view: View, attack: Attack) -> Action:
    cards, attackers = view.fighters(attack.target), view.ants[attack.source]
    if not cards:
        return Pass()
    lethal = [card for card in cards if card.level >= attackers]
    if lethal:
        return Defend(lethal[0])
    can_strike_back = any(view.owner(square) == view.seat for square in NEIGHBOURS[attack.source])
    if len(view.cards(Kind.FIGHT)) == 1 and can_strike_back and cards[-1].level < 3:
        return Pass()
    return Defend(cards[-1])


def _answer_offer(view: View, offer: Offer) -> Action:
    if offer.kind is None:
        return Accept()
    payment = min(view.payments(), default=None)
    return Accept(payment) if payment and trade_gain(view, offer, payment) > 0 else Pass()
