"""The `normal` bot, which plays by rules of thumb, and the `easy` bot, which knows fewer."""

from collections import Counter

from anthill.actions import Accept, Action, Ask, Attack, Defend, Discard, March, Meld, Offer, Pass
from anthill.board import NEIGHBOURS
from anthill.bots.base import Bot
from anthill.bots.judgement import SquareRater, best_meld, place_brood, trade_gain, weakest_cards
from anthill.cards import Kind
from anthill.insight import squares_cleared_by
from anthill.view import View

# Under the `regroup` house rule, a turn with no meld draws cards. They are worth more than a meld
# that hatches fewer ants than this.
_MIN_BROOD_WITH_REGROUP = 2


class EasyBot(Bot):
    """A beginner: it knows how to hatch and to fight, but has no plan."""

    def choose(self, view: View) -> Action:
        if view.ask is Ask.NEST:
            return self._hatch(view)
        if view.ask in (Ask.FIGHT, Ask.PRESS):
            return self._fight(view)
        return advise(view)

    def _fight(self, view: View) -> Action:
        """Pick a random attack, preferring one that clears several squares, or else one square."""
        attacks = view.attacks()
        if not attacks:
            return plan_march(view) or Pass()
        clearing = [attack for attack in attacks if squares_cleared_by(view, attack)]
        overrunning = [attack for attack in clearing if len(squares_cleared_by(view, attack)) > 1]
        return self.rng.choice(overrunning or clearing or attacks)

    def _hatch(self, view: View) -> Action:
        """Hatch the largest brood on random empty sites, with any extra ants at the front."""
        meld = best_meld(view)
        if meld is None:
            return Pass()
        brood = view.brood(meld.cards, meld.tokens)
        if brood == 0:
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
    """Return the action that `normal` would take. The same view always gets the same action."""
    match view.ask:
        case Ask.WORK:
            return Discard(weakest_cards(view.hand, view.excess))
        case Ask.TRADE:
            assert view.offer is not None
            return _answer_offer(view, view.offer)
        case Ask.FIGHT | Ask.PRESS:
            attacks = ranked_attacks(view)
            if attacks:
                return attacks[0]
            return plan_march(view) or Pass()
        case Ask.DEFEND:
            assert view.attack is not None
            return _defend(view, view.attack)
        case Ask.NEST:
            return _hatch(view)
    return Accept()  # always move in, and always agree to call the game


def ranked_attacks(view: View) -> list[Attack]:
    """Return every legal attack, best first."""
    attacks = view.attacks()
    if not attacks:
        return attacks
    rater = SquareRater(view)

    def merit(attack: Attack) -> float:
        defenders = view.ants[attack.target]
        level = attack.card.level
        value = min(level, defenders) - 0.3 * level
        if level >= defenders:
            value += 3 + rater.worth(attack.target)
            for square in squares_cleared_by(view, attack)[1:]:
                value += view.ants[square] + 3 + rater.worth(square)
        return value + 0.02 * min(view.ants[attack.source], 12)

    return sorted(attacks, key=merit, reverse=True)


def plan_march(view: View) -> March | None:
    """Return a march of spare ants onto the best empty squares, or None if there is none."""
    cards = view.cards(Kind.FIGHT)
    if not cards or not view.options.march or view.ask is not Ask.FIGHT:
        return None
    rater = SquareRater(view)
    ants = list(view.ants)
    steps: list[tuple[int, int]] = []
    for source, target in sorted(view.steps(), key=lambda step: -rater.worth(step[1])):
        if ants[source] > 1 and not ants[target] and len(steps) < cards[-1].level:
            ants[source] -= 1
            ants[target] += 1
            steps.append((source, target))
    if not steps:
        return None
    lowest_sufficient = min(card for card in cards if card.level >= len(steps))
    return March(lowest_sufficient, tuple(steps))


def _hatch(view: View) -> Action:
    """Play the meld that hatches the most ants, or pass if there is none worth playing."""
    meld = best_meld(view)
    if meld is None:
        return Pass()
    brood = view.brood(meld.cards, meld.tokens)
    may_regroup = view.options.regroup and view.round != view.options.rounds
    if brood == 0 or (may_regroup and brood < _MIN_BROOD_WITH_REGROUP):
        return Pass()
    return Meld(meld.cards, meld.tokens, place_brood(view, brood))


def _defend(view: View, attack: Attack) -> Action:
    """Play the lowest card that kills every attacker, or else the highest."""
    cards = view.fighters(attack.target)
    if not cards:
        return Pass()
    lethal = [card for card in cards if card.level >= view.ants[attack.source]]
    if lethal:
        return Defend(lethal[0])
    # A lone weak card is better kept for a counterattack.
    can_strike_back = any(view.owner(square) == view.seat for square in NEIGHBOURS[attack.source])
    if len(view.cards(Kind.FIGHT)) == 1 and can_strike_back and cards[-1].level < 3:
        return Pass()
    return Defend(cards[-1])


def _answer_offer(view: View, offer: Offer) -> Action:
    """Take any gift, and any trade that improves the hand when paid with the lowest card."""
    if offer.kind is None:
        return Accept()
    payments = view.payments()
    if payments and trade_gain(view, offer, payments[0]) > 0:
        return Accept(payments[0])
    return Pass()
