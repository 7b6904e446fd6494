"""Recount all that reviews count: `python -m tests.tools.recount [GAMES]`.

It saves games among bots, and reviews each for every seat. Then it works out each total, each count
of opportunities and each row of each comparison again, from the record's actions alone. For that it
uses the engine, to replay the moves, and nothing from `anthill.review` or `anthill.insight`.
"""

from collections import Counter
from dataclasses import astuple
from random import Random

from anthill import Accept, Ask, Attack, Defend, Discard, Kind, March, Meld, Offer, Options
from anthill.bots import LEVELS
from anthill.cards import DECK
from anthill.chance import seed_from
from anthill.events import Drew, Killed
from net.protocol.record.chain import Record
from net.protocol.record.header import Plan, Seat
from net.protocol.wire.keys import Key
from net.session import History, Replay
from tests.support.referee import signed_header
from tests.tools.games import add_up, map_seeds, number_argument
from tui.flows.review.session import ReviewSession

# The preset, its extra rules and the bots of each game, in rotation.
TABLES = [
    ("duel", Options(), ("normal", "hard")),
    ("duel", Options(), ("random", "easy")),
    ("blitz", Options(rounds=7), ("easy", "normal", "random")),
    ("duel", Options(march=True, long_fights=True), ("easy", "normal")),
    ("blitz", Options(rounds=6), ("normal", "easy", "normal", "easy")),
    ("fair", Options(rounds=14), ("easy", "normal")),
]
NAMES = ("ann", "bob", "cy", "di")
MELD_KINDS = (Kind.FORAGE, Kind.DIG, Kind.BREED)


def played_record(seed):
    """Return the signed record of a whole game among bots."""
    preset, extras, levels = TABLES[seed % len(TABLES)]
    rng = Random(seed)
    key = Key(rng.randbytes(32))
    seats = tuple(Seat(name, key.public) for name in NAMES[: len(levels)])
    plan = Plan("abcdef", seats, preset, extras, seed=seed_from(seed))
    record = Record(signed_header(plan, [key], rng))
    bots = [LEVELS[level](rng) for level in levels]
    while record.game.asked is not None:
        seat = record.game.asked
        record.add(record.sign(key, bots[seat].choose(record.game.view(seat))))
    return record


def review_of(record, seat):
    every_seat = list(range(len(record.plan.seats)))
    review = ReviewSession(Replay(History.of(record), every_seat, torn=False, own_seats=[seat]))
    list(review.analyse())
    return review


def neighbours(square):
    row, column = divmod(square, 8)
    nearby = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [8 * row + column for row, column in nearby if 0 <= row < 8 and 0 <= column < 8]


class Position:
    """A copy of a game's state, in plain lists, on which one move is made by hand."""

    def __init__(self, state):
        self.state = state
        self.options = state.options
        self.players = len(state.colonies)
        self.ants = list(state.ants)
        self.owners = [state.owner(square) for square in range(64)]
        self.hands = [list(colony.hand) for colony in state.colonies]
        self.tokens = [list(colony.tokens) for colony in state.colonies]
        self.discard = list(state.discard)

    def squares(self, seat):
        return [square for square in range(64) if self.owners[square] == seat]

    def spots(self, seat, *terrains):
        return sum(self.state.yard.at(square) in terrains for square in self.squares(seat))

    def add(self, square, seat, ants):
        self.ants[square] += ants
        self.owners[square] = seat if self.ants[square] else None

    def spend(self, seat, cards):
        for card in cards:
            self.hands[seat].remove(card)
            self.discard.append(card)

    def line_cleared(self, source, target, level, target_ants=None):
        """Return the squares that a card of this level clears."""
        left = level - (target_ants or self.ants[target])
        if left < 0:
            return []
        line = [target]
        while self.options.overrun:
            square = line[-1] + target - source
            if square not in neighbours(line[-1]) or self.owners[square] != self.owners[target]:
                break
            left -= self.ants[square]
            if left < 0:
                break
            line.append(square)
        return line

    # ---- Making a move

    def play(self, move, answer):
        state = self.state
        seat = state.asked
        match move:
            case Discard():
                self.spend(seat, move.cards)
            case Offer():
                self.trade(move, answer.card)
            case Accept() if state.ask is Ask.TRADE:
                self.trade(state.offer, move.card)
            case Accept():
                self.move_in(state.attack.source, [state.attack.target, *state.overrun])
            case Attack():
                self.spend(seat, [move.card])
                self.fight(move, defence=0)
            case Defend():
                self.spend(seat, [move.card])
                self.fight(state.attack, move.card.level)
            case March():
                self.spend(seat, [move.card])
                for source, target in move.steps:
                    self.add(source, seat, -1)
                    self.add(target, seat, 1)
            case Meld():
                self.spend(seat, move.cards)
                for kind, spent in enumerate(move.tokens):
                    self.tokens[seat][kind] -= spent
                for square, ants in move.places:
                    self.add(square, seat, ants)
            case _ if state.ask is Ask.DEFEND:
                self.fight(state.attack, defence=0)

    def trade(self, offer, payment):
        for card in offer.cards:
            self.hands[self.state.turn].remove(card)
            self.hands[offer.rival].append(card)
        if payment is not None:
            self.hands[offer.rival].remove(payment)
            self.hands[self.state.turn].append(payment)

    def fight(self, attack, defence):
        source = attack.source
        target = attack.target
        defender = self.owners[target]
        line = self.line_cleared(source, target, attack.card.level)
        self.add(target, defender, -min(attack.card.level, self.ants[target]))
        for square in line[1:]:
            self.add(square, defender, -self.ants[square])
        self.add(source, self.state.turn, -min(defence, self.ants[source]))
        for seat in range(self.players):
            if not self.squares(seat):
                self.spend(seat, list(self.hands[seat]))
        terrain = self.state.yard.at
        gives_up_a_spot = self.ants[source] == 1 and terrain(source) and not terrain(target)
        if line and self.ants[source] and len(self.living()) > 1 and not gives_up_a_spot:
            self.move_in(source, line)

    def move_in(self, source, line):
        for square in line[: max(1, self.ants[source] - 1)]:
            self.add(source, self.state.turn, -1)
            self.add(square, self.state.turn, 1)

    # ---- Counting

    def living(self):
        return [seat for seat in range(self.players) if self.squares(seat)]

    def order(self, seat):
        return (seat - self.state.first) % self.players

    def can_still(self, seat):
        """Whether a seat has a Fight phase, and so a hatch, to come."""
        state = self.state
        if state.round != self.options.rounds:
            return True
        if seat == state.turn:
            return state.ask is not Ask.NEST
        return self.order(seat) > self.order(state.turn)

    def unseen_fight_levels(self, seat):
        seen = self.hands[seat] + self.discard
        return [card.level for card in DECK if card.kind is Kind.FIGHT and card not in seen]

    def squares_at_risk(self, seat):
        rivals = [rival for rival in self.living() if rival != seat]
        levels = self.unseen_fight_levels(seat)
        if len(self.state.deck) < sum(4 + self.spots(rival, "covered") for rival in rivals):
            levels += [card.level for card in self.discard if card.kind is Kind.FIGHT]
        at_risk = set()
        for target in self.squares(seat):
            for source in neighbours(target):
                playable = [level for level in levels if level <= self.ants[source]]
                if (
                    self.owners[source] in rivals
                    and self.can_still(self.owners[source])
                    and playable
                ):
                    ants = self.ants[target]
                    if self.options.long_fights:
                        ants = max(1, ants - (sum(playable) - max(playable)))
                    at_risk.update(self.line_cleared(source, target, max(playable), ants))
        return len(at_risk)

    def best_brood(self, seat, tokens, rain):
        totals = []
        for kind, added in zip(MELD_KINDS, tokens, strict=True):
            levels = [card.level for card in self.hands[seat] if card.kind is kind]
            if not levels:
                return 0
            penalty = 3 if rain and kind is Kind.DIG else 0
            totals.append(max(0, max(levels) - penalty) + added)
        return min(totals)

    def next_hatch(self, seat):
        state = self.state
        if len(self.living()) < 2 or not self.can_still(seat):
            return 0
        hatches_this_turn = seat == state.turn and state.ask is not Ask.NEST
        food, dig, breed = self.tokens[seat]
        if not hatches_this_turn or state.ask in (Ask.WORK, Ask.TRADE):
            food += self.spots(seat, "sweet")
            dig += self.spots(seat, "dry")
        rain = state.rain is not None
        turn = state.turn
        while not hatches_this_turn:
            turn = (turn + 1) % self.players
            rain = rain and turn != state.rain
            hatches_this_turn = turn == seat
        return self.best_brood(seat, (food, dig, breed), rain)

    def ants_at_stake(self, seat, move):
        if not isinstance(move, Attack) or not self.hands[self.owners[move.target]]:
            return 0
        answers = [
            each for each in self.unseen_fight_levels(seat) if each <= self.ants[move.target]
        ]
        return min(max(answers, default=0), self.ants[move.source])


def facts_after(state, move, answer, partner):
    """Return each row's value after a move, by the name of its `Fact`."""
    seat = state.asked
    position = Position(state)
    at_stake = position.ants_at_stake(seat, move)
    position.play(move, answer)
    own = position.squares(seat)
    others = [square for square in range(64) if position.owners[square] not in (None, seat)]
    front = [square for square in own if set(neighbours(square)) & set(others)]
    fight_levels = [card.level for card in position.hands[seat] if card.kind is Kind.FIGHT]
    reach = {square for each in own for square in neighbours(each)}
    room = [each for each in reach if not position.ants[each] and state.yard.at(each) != "slab"]
    facts = {
        "SQUARES": len(own),
        "RIVAL_SQUARES": len(others),
        "ANTS": sum(position.ants[square] for square in own),
        "RIVAL_ANTS": sum(position.ants[square] for square in others),
        "COVERED_SPOTS": position.spots(seat, "covered"),
        "OTHER_SPOTS": position.spots(seat, "sweet", "dry"),
        "SQUARES_AT_RISK": position.squares_at_risk(seat),
        "FRONT_STACK": max((position.ants[square] for square in front), default=0),
        "ANTS_AT_STAKE": at_stake,
        "NEXT_HATCH": position.next_hatch(seat),
        "BEST_FIGHT_CARD": max(fight_levels, default=0),
        "LOWEST_FIGHT_CARD": min(fight_levels, default=0),
        "ROOM_TO_GROW": len(room),
    }
    if state.ask is Ask.NEST:
        facts["TOKENS"] = sum(position.tokens[seat])
        playable = [level for level in fight_levels if level <= facts["FRONT_STACK"]]
        facts["PLAYABLE_FIGHT_CARD"] = max(playable, default=0) if position.can_still(seat) else 0
    if state.ask in (Ask.WORK, Ask.TRADE):
        facts["MELD_CARDS"] = len(position.hands[seat]) - len(fight_levels)
    if state.ask in (Ask.WORK, Ask.NEST) and partner is None and position.can_still(seat):
        for kind in (Kind.FORAGE, Kind.DIG, Kind.BREED):
            levels = [card.level for card in position.hands[seat] if card.kind is kind]
            facts[f"BEST_{kind.name}_CARD"] = max(levels, default=0)
    if partner is not None:
        facts["PARTNERS_NEXT_HATCH"] = position.next_hatch(partner)
    return facts


def opportunities(state, move):
    """Return what was possible and what was taken at a decision, by the name of its kind."""
    seat = state.asked
    position = Position(state)
    hand = position.hands[seat]
    levels = [card.level for card in hand if card.kind is Kind.FIGHT]
    if state.ask is Ask.FIGHT:
        could_clear = any(
            position.ants[target] <= level <= position.ants[source]
            for source in position.squares(seat)
            for target in neighbours(source)
            for level in levels
            if position.owners[target] not in (None, seat)
        )
        cleared = isinstance(move, Attack) and move.card.level >= position.ants[move.target]
        return {"CLEAR": (could_clear, cleared)}
    if state.ask is Ask.DEFEND:
        could_defend = any(level <= position.ants[state.attack.target] for level in levels)
        return {"DEFEND": (could_defend, isinstance(move, Defend))}
    if isinstance(move, Discard) and move.cards:
        kept = [card for card in hand if card not in move.cards]
        keeps_best = all(best_of(kept, kind) == best_of(hand, kind) for kind in MELD_KINDS)
        return {"KEEP_MELD": (1, keeps_best)}
    if state.ask is not Ask.NEST:
        return {}
    places = Counter()
    if isinstance(move, Meld):
        for square, ants in move.places:  # a square may be named twice
            places[square] += ants
    reach = {square for own in position.squares(seat) for square in neighbours(own)}
    empty = {each for each in reach if not position.ants[each] and state.yard.at(each) != "slab"}
    covered = {square for square in empty if state.yard.at(square) == "covered"}
    could_hatch = position.best_brood(seat, position.tokens[seat], state.rain is not None) > 0
    return {
        "HATCH": (could_hatch, bool(places)),
        "SPREAD": (min(sum(places.values()), len(empty)), len(empty & places.keys())),
        "COVERED": (bool(places and covered), bool(covered & places.keys())),
    }


def best_of(cards, kind):
    return max((card.level for card in cards if card.kind is kind), default=0)


def replay(record):
    """Return the state before each action, and each seat's four totals."""
    game = record.new_game()
    events = list(game.state.events)
    totals = [Counter() for _ in record.plan.seats]
    states = []
    for action in record.actions:
        before = game.state.copy()
        states.append(before)
        events += game.advance(action)
        if isinstance(action, Meld):
            totals[before.asked]["hatched"] += sum(ants for _, ants in action.places)
        elif before.ask is Ask.MOVE_IN and isinstance(action, Accept):
            movers = max(1, before.ants[before.attack.source] - 1)
            totals[before.asked]["captured"] += min(movers, 1 + len(before.overrun))
    for event in events:
        if isinstance(event, Drew):
            totals[event.seat]["drawn"] += len(event.cards)
        elif isinstance(event, Killed):
            totals[event.seat]["killed"] += event.ants
    keys = ("drawn", "hatched", "captured", "killed")
    return states, [tuple(counts[key] for key in keys) for counts in totals]


def check_advice(review, states, actions):
    tallies, last_round = review.advice
    for tally in tallies:
        possible = 0
        taken = 0
        missed = set()
        for state, action in zip(states, actions, strict=True):
            if state.asked == review.seat and (last_round is None or state.round <= last_round):
                could, did = opportunities(state, action).get(tally.opportunity.name, (0, 0))
                possible += could
                taken += did
                if did < could:
                    missed.add(state.round)
        recounted = (possible, taken, tuple(sorted(missed)))
        assert tally[1:] == recounted, (tally, recounted)
    return len(tallies)


def check_comparisons(review, states, actions):
    rows = 0
    for position, mistake in review.mistakes.items():
        state = states[position]
        assert mistake.played == actions[position]
        partner = state.turn if state.ask is Ask.TRADE else None
        answer = None
        if isinstance(mistake.played, Offer):
            partner = mistake.played.rival
            answer = actions[position + 1]
        played = facts_after(state, mistake.played, answer, partner)
        alternative = Discard() if isinstance(mistake.played, Offer) else mistake.better
        better = facts_after(state, alternative, None, partner)
        expected = {name: (played[name], better[name]) for name in played}
        expected = {name: pair for name, pair in expected.items() if pair[0] != pair[1]}
        if expected.get("LOWEST_FIGHT_CARD") == expected.get("BEST_FIGHT_CARD"):
            expected.pop("LOWEST_FIGHT_CARD", None)  # it is the same card
        if "NEXT_HATCH" in expected:
            for kind in ("FORAGE", "DIG", "BREED"):
                expected.pop(f"BEST_{kind}_CARD", None)
        review.playback.go_to(position)
        shown = {row.fact.name: row.values for row in review.compare().rows}
        assert shown == expected, (position, mistake.played, mistake.better, shown, expected)
        rows += len(shown)
    return rows


def check_game(seed):
    """Check one game's reviews, and return how many things were checked."""
    record = played_record(seed)
    states, totals = replay(record)
    review = review_of(record, seat=0)
    assert [astuple(each) for each in review.totals] == totals
    checked = Counter(games=1, totals=4 * len(totals))
    for seat in range(len(totals)):
        review.seat = seat
        list(review.judge())
        checked["counts of opportunities"] += check_advice(review, states, record.actions)
        checked["comparisons"] += len(review.mistakes)
        checked["rows"] += check_comparisons(review, states, record.actions)
    return checked


if __name__ == "__main__":
    print("No difference in", dict(add_up(map_seeds(check_game, number_argument(100)))))
