"""Games played by a fixed policy, whose hashes are pinned. Changing it changes them all."""

from hashlib import sha256

from anthill.actions import Accept, Ask, Call, Defend, Discard, March, Meld, Offer, Pass
from anthill.cards import Kind
from anthill.chance import seed_from
from anthill.game import Game
from anthill.hashing import state_hash
from anthill.options import Options
from anthill.phases.nest import MELD_KINDS

GAMES = {
    "classic": (2, Options()),
    "quick": (3, Options(rounds=20, grace=True, fair_start=True)),
    "faq": (4, Options(rounds=30, march=True, long_fights=True)),
}


def choose(view):
    """Return a legal move by fixed rules, which between them meet every kind of decision."""
    match view.ask:
        case Ask.WORK:
            return work(view)
        case Ask.TRADE if view.payments():
            return Accept(view.payments()[0])
        case Ask.FIGHT | Ask.PRESS if view.attacks():
            return min(
                view.attacks(), key=lambda attack: (attack.card, attack.source, attack.target)
            )
        case Ask.FIGHT if view.options.march and view.cards(Kind.FIGHT) and view.steps():
            step = min(view.steps(), key=lambda step: (off_centre(step[1]), step))
            return March(view.cards(Kind.FIGHT)[0], (step,))
        case Ask.DEFEND if view.fighters(view.attack.target):
            return Defend(view.fighters(view.attack.target)[0])
        case Ask.MOVE_IN:
            return Accept()
        case Ask.NEST if all(view.cards(kind) for kind in MELD_KINDS):
            return meld(view)
    return Pass()


def work(view):
    if view.round % 7 == 0 and not view.called:
        return Call()
    if view.round % 3 == 0 and view.offers_left == 3 and view.hand:
        return Offer(view.rivals()[0], view.hand[:1], Kind(view.round % 4), 4)
    lowest_first = sorted(view.hand, key=lambda card: card.level)
    return Discard(tuple(lowest_first[: view.excess]))


def meld(view):
    cards = tuple(view.cards(kind)[-1] for kind in MELD_KINDS)
    brood = view.brood(cards, view.tokens)
    site = min(view.sites(), key=off_centre)
    places = ((site, brood),) if brood else ()
    return Meld(cards, view.tokens, places)


def off_centre(square):
    return abs(square % 8 - 3) + abs(square // 8 - 3), square


def play(name):
    """Return a game's final hash with a digest of all its hashes, and the decisions met."""
    digest = sha256()
    asks = set()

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
