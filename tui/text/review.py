"""The sentences of a game's review. `anthill.review` works out all that they say.

A *verdict* compares a move with the `expert` bot's, and its *points* are percentage points of the
chance of winning. The headline of a turning point is in `tui.text.turning_points`.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from anthill.actions import Action, Ask, Attack, Defend, Discard, March, Meld, Offer, Pass
from anthill.board import square_name
from anthill.bots.proposals import propose
from anthill.review.comparison import Fact, Row
from anthill.review.course import Chances, ReviewedTurn
from anthill.review.habits import Opportunity, Tally
from anthill.review.verdicts import Verdict
from anthill.view import View
from tui.text import words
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
_MAX_ANTS_MOVED = 2  # two hatches that differ by more than this are easy to tell apart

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
        "hatched enough ants to take {possible}, and took {taken}",
        unit="empty square",
        only_once="could have hatched onto an empty square, but did not",
    ),
    Opportunity.COVERED: _Count(
        "hatched with a Covered spot in reach on {possible}, and took one on {taken} of them",
        unit="turn",
        only_once="hatched with a Covered spot in reach, but did not take it",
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
    played, experts, *_ = moves
    notes = [_describe_moved_ants(played, experts), _describe_swapped_discards(played, experts)]
    if isinstance(played, Offer):
        notes.append("The offer was accepted.")  # no other offer is judged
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


def _describe_moved_ants(played: Action, experts: Action) -> str:
    """Say where two hatches of one size differ, if that is only by an ant or two."""
    if not isinstance(played, Meld) or not isinstance(experts, Meld):
        return ""
    more = _ants_by_square(experts) - _ants_by_square(played)
    fewer = _ants_by_square(played) - _ants_by_square(experts)
    if more.total() != fewer.total() or not 0 < more.total() <= _MAX_ANTS_MOVED:
        return ""
    changes = [f"{ants} more on {square_name(square)}" for square, ants in more.items()]
    changes += [f"{ants} fewer on {square_name(square)}" for square, ants in fewer.items()]
    return f"The expert bot puts {words.listed(changes)}."


def _describe_swapped_discards(played: Action, experts: Action) -> str:
    """Say where two discards differ, if they have cards in common that hide the difference."""
    if not isinstance(played, Discard) or not isinstance(experts, Discard):
        return ""
    kept = [card for card in played.cards if card not in experts.cards]
    given_up = [card for card in experts.cards if card not in played.cards]
    if not kept or not given_up or len(kept) == len(played.cards):
        return ""
    return (
        f"The expert bot keeps {words.cards(kept)}, and discards {words.cards(given_up)} instead."
    )


def _ants_by_square(meld: Meld) -> Counter[int]:
    placed: Counter[int] = Counter()
    for square, ants in meld.places:  # a square may be named twice
        placed[square] += ants
    return placed


def _describe_unplayable_card(view: View, rows: Sequence[Row]) -> str:
    """Say so if the player kept a higher Fight card than `expert`, but could not yet play it."""
    largest_stack = max((view.ants[square] for square in view.front()), default=0)
    obstacle = "no stack was next to a rival"
    if largest_stack:
        obstacle = f"the largest stack next to a rival was {largest_stack}"
    for fact, (played, experts, *_) in rows:
        is_a_kept_card = fact in (Fact.BEST_FIGHT_CARD, Fact.LOWEST_FIGHT_CARD)
        if is_a_kept_card and played > max(experts, largest_stack):
            return f"Fight {played} could not be played yet: {obstacle}."
    return ""


# ---- The whole game


def describe_luck(yard: float, luck: float, name: str, players: int, ants_lost: int) -> str:
    """Say whom the board, and the cards and dice, favoured.

    `yard` and `luck` are what each added to the player's chance of winning. `ants_lost` is how
    many of the player's ants the events killed, or 0 if a rival lost as many.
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
    """Tell the largest turning point that was never undone, by its number on the chart."""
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
    if len(rounds) == 1:
        return f"To see what was missed, look at round {rounds[0]}."
    return f"To see the misses, look at rounds {words.listed(rounds)}."
