"""Example commands, made from the player's hand and the board so that each one works as typed."""

from collections.abc import Iterable, Sequence

from anthill.actions import Ask, Discard, Meld
from anthill.board import square_name
from anthill.bots.normal import ranked_attacks
from anthill.bots.proposals import discard_order, missing_meld_kinds, propose
from anthill.cards import Card, Kind
from anthill.view import View
from tui.prompts.worker import likeliest_trading_partner
from tui.text import words


def example_commands(view: View, names: Sequence[str]) -> str:
    """Return some answers to the view's decision, separated by semicolons."""
    if view.ask is Ask.WORK:
        return "; ".join(_worker_examples(view, names)) or "ok"
    match view.ask:
        case Ask.TRADE:
            examples = _reply_examples(view)
        case Ask.FIGHT:
            examples = _attack_examples(view) + _march_examples(view)
        case Ask.PRESS:
            examples = _attack_examples(view)
        case Ask.DEFEND:
            examples = _defence_examples(view)
        case Ask.NEST:
            examples = _meld_examples(view)
        case _:
            examples = ["yes"]
    return "; ".join([*examples, "no"])


def _as_typed(cards: Iterable[Card]) -> str:
    return " ".join(words.card(card).lower() for card in cards)


def _worker_examples(view: View, names: Sequence[str]) -> list[str]:
    examples = []
    proposal = propose(view)
    if view.excess and isinstance(proposal, Discard):
        examples.append(f"discard {_as_typed(proposal.cards)}")
    if view.hand and view.offers_left:
        rival = names[likeliest_trading_partner(view)]
        spare_card = _as_typed(discard_order(view)[:1])
        missing_kinds = missing_meld_kinds(view)
        wanted = str(missing_kinds[0]).lower() if missing_kinds else "fight 5"
        examples.append(f"trade {rival} {spare_card} for {wanted}")
    return examples


def _reply_examples(view: View) -> list[str]:
    payments = view.payments()
    if not payments:
        return ["mute"]
    return [f"yes {_as_typed(payments[-1:])}", "mute"]


def _attack_examples(view: View) -> list[str]:
    attacks = ranked_attacks(view)
    if not attacks:
        return []
    best = attacks[0]
    source = square_name(best.source)
    target = square_name(best.target)
    return [f"attack {target} from {source} with {best.card.level}", f"odds {target}"]


def _march_examples(view: View) -> list[str]:
    if not (view.options.march and view.cards(Kind.FIGHT) and view.steps()):
        return []
    source, target = view.steps()[0]
    return [f"march {square_name(source)} {square_name(target)}"]


def _defence_examples(view: View) -> list[str]:
    assert view.attack is not None
    playable = view.fighters(view.attack.target)
    if not playable:
        return []
    return [f"defend {playable[0].level}"]


def _meld_examples(view: View) -> list[str]:
    meld = propose(view)
    if not isinstance(meld, Meld):
        return []
    levels = " ".join(str(card.level) for card in meld.cards)
    tokens = " ".join(str(count) for count in meld.tokens)
    first_square, _ = meld.places[0]
    square = square_name(first_square)
    return [f"meld {levels} tokens {tokens} on {square}", f"meld on {square} 1 fill"]
