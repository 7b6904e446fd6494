"""Games played by a fixed policy, whose hashes are pinned. Changing it changes them all."""

from hashlib import sha256

from anthill.actions import Accept, Ask, Call, Defend, Discard, March, Meld, Offer, Pass
from anthill.cards import Kind
from anthill.chance import seed_from
from anthill.game import Game
from anthill.hashing import state_hash
from anthill.options import Options

GAMES = {
    "classic": (2, Options()),
    "quick": (3, Options(rounds=20, grace=True, fair_start=True)),
    "faq": (4, Options(rounds=30, march=True, long_fights=True)),
}


def choose(view):
    match view.ask:
        case Ask.WORK if view.round % 7 == 0 and not view.called:
            return Call()
        case Ask.WORK if view.round % 3 == 0 and view.offers_left == 3 and view.hand:
            return Offer(view.rivals()[0], view.hand[:1], Kind(view.round % 4), 4)
        case Ask.WORK:
            return Discard(tuple(sorted(view.hand, key=lambda card: card.level)[: view.excess]))
        case Ask.TRADE if payments := [c for c in view.hand if view.offer.paid_by(c)]:
            return Accept(payments[0])
        case Ask.FIGHT | Ask.PRESS if attacks := view.attacks():
            return min(attacks, key=lambda attack: (attack.card, attack.source, attack.target))
        case Ask.FIGHT if view.options.march and view.cards(Kind.FIGHT) and view.steps():
            step = min(view.steps(), key=lambda step: (off_centre(step[1]), step))
            return March(view.cards(Kind.FIGHT)[0], (step,))
        case Ask.DEFEND if fighters := view.fighters(view.attack.target):
            return Defend(fighters[0])
        case Ask.MOVE_IN:
            return Accept()
        case Ask.NEST if all(kinds := [view.cards(Kind(kind)) for kind in range(3)]):
            cards = tuple(of_kind[-1] for of_kind in kinds)
            brood, site = view.brood(cards, view.tokens), min(view.sites(), key=off_centre)
            return Meld(cards, view.tokens, ((site, brood),) if brood else ())
    return Pass()


def off_centre(square):
    return abs(square % 8 - 3) + abs(square // 8 - 3), square


def play(name):
    """The final hash with a digest of every hash on the way, and the decisions met."""
    digest, asks = sha256(), set()

    def note(state):
        digest.update(state_hash(state))

    game = Game(*GAMES[name], seed_from(2), on_phase=note)
    for _ in range(600):
        if game.state.ask is None:
            break
        note(game.state)
        asks.add(game.state.ask)
        game.apply(choose(game.view(game.state.asked)))
    return (state_hash(game.state).hex(), digest.hexdigest()[:32]), asks


if __name__ == "__main__":
    for name in GAMES:
        print(name, *play(name)[0])
