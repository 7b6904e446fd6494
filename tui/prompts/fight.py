"""The prompts of the Fight phase: attacking, marching, defending and moving in."""

from collections import Counter
from collections.abc import Sequence

from anthill.actions import Accept, Action, Ask, Attack, Defend, IllegalActionError, March, Pass
from anthill.board import square_name
from anthill.bots.normal import advise, plan_march, ranked_attacks
from anthill.cards import Kind
from anthill.insight import move_in_squares, squares_cleared_by
from anthill.phases.fight import Casualties, casualties, check_strength, squares_entered
from anthill.view import View
from tui.prompts.base import Keys, Mark, Prompt, next_in_cycle
from tui.text import overview, words

_MAX_CARD_LEVEL = 10
_OVERRUN_HELP = (
    " A card's spare strength overruns: it goes on in a straight line, and clears each stack that "
    "it can kill whole. Then one ant moves to each, while any are left to guard their own square."
)


def _defender_losses(view: View, attack: Attack) -> dict[int, int]:
    """Return the ants that the defender would lose on each square, as negative numbers."""
    losses = {attack.target: -casualties(attack, 0, view.ants).defenders}
    for square in squares_cleared_by(view, attack):
        losses[square] = -view.ants[square]
    return losses


def _attack_marks(view: View, attack: Attack) -> dict[int, Mark]:
    marks = {attack.source: Mark.SOURCE}
    for square in _defender_losses(view, attack):
        marks[square] = Mark.TARGET
    return marks


def _best_attacks(view: View) -> list[Attack]:
    """Return the best attack for each pair of source and target, the best of all first."""
    best: dict[tuple[int, int], Attack] = {}
    for attack in ranked_attacks(view):
        best.setdefault((attack.source, attack.target), attack)
    return list(best.values())


class AttackPrompt(Prompt):
    """Asks which stack to attack and with which card, or whether to attack again."""

    help = (
        "One of your stacks may attack an enemy stack that shares an edge with it. Your card kills "
        "its level in ants, and may be no higher than your stack is large. They may hit back. "
        "If it clears the square one ant moves in, unless you turn that off with w."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        if view.options.overrun:
            self.help += _OVERRUN_HELP
        self.attacks = _best_attacks(view)
        self.attack: Attack | None = None  # the selected one; None if no attack is possible
        self.moves_in = True  # whether to move in, if the attack clears its square
        if self.attacks:
            self._select(self.attacks[0])

    def _select(self, attack: Attack) -> None:
        self.attack = attack
        self.chosen = [attack.card]
        self.cursor = attack.target
        self.row = Kind.FIGHT

    def take(self, move: Action) -> Prompt:
        if isinstance(move, March):
            return MarchPrompt(self, move)
        if isinstance(move, Attack):
            self._select(move)
        return super().take(move)

    @property
    def _clears_target(self) -> bool:
        if self.attack is None:
            return False
        return self.attack.card.level >= self.view.ants[self.attack.target]

    @property
    def _rules_allow_march(self) -> bool:
        return self.view.options.march and self.view.ask is Ask.FIGHT

    def question(self) -> str:
        attack = self.attack
        if attack is None:
            return self._why_no_attack()
        source = square_name(attack.source)
        card = words.card(attack.card)
        afterwards = self._describe_moving_in()
        line = squares_cleared_by(self.view, attack)
        if len(line) > 1:
            return f"Overrun {words.line(line)} from {source} with {card}{afterwards}?"
        target = square_name(attack.target)
        again = " again" if self.view.ask is Ask.PRESS else ""
        kills = self._describe_kills(attack)
        return f"Attack {target}{again} from {source} with {card}? It kills {kills}{afterwards}."

    def _why_no_attack(self) -> str:
        if not self.view.cards(Kind.FIGHT):
            return "No attack: you hold no Fight card."
        return "No attack: no stack of yours beside an enemy is as big as your Fight cards."

    def _describe_kills(self, attack: Attack) -> str:
        defenders = self.view.ants[attack.target]
        killed = casualties(attack, 0, self.view.ants).defenders
        if killed != defenders:
            return f"{killed} of {defenders}"
        if defenders == 1:
            return "the one ant"
        return f"all {defenders}"

    def _describe_moving_in(self) -> str:
        if not self._clears_target:
            return ""
        if self.moves_in:
            return ", and you move in"
        return ", and you stay put"

    def detail(self) -> str:
        if self.attack is None:
            return ""
        return overview.describe_odds(self.view, self.attack)

    def keys(self) -> Keys:
        if self.attack is None:
            keys = [("Enter", "go on")]
        else:
            keys = [("Enter", "attack"), ("n", "hold")]
            if self._clears_target:
                keys.append(("w", "stay put" if self.moves_in else "move in"))
            if len(self.attacks) > 1:
                keys.append(("Tab", "target"))
            keys.append(("1-0", "card"))
        if self._rules_allow_march and self.view.cards(Kind.FIGHT):
            keys.append(("m", "march"))
        return keys

    def marks(self) -> dict[int, Mark]:
        marks = {attack.target: Mark.OPEN for attack in self.attacks}
        if self.attack:
            marks.update(_attack_marks(self.view, self.attack))
        return marks

    def changes(self) -> dict[int, int]:
        if self.attack is None:
            return {}
        return _defender_losses(self.view, self.attack)

    def point(self, square: int) -> None:
        self.cursor = square
        for attack in self.attacks:
            if attack.target == square:
                self._select(attack)
                return

    def on_tab(self, step: int) -> None:
        if self.attack is None:
            return
        # The player may have changed the card, so look the attack up by its squares.
        by_squares = {(attack.source, attack.target): attack for attack in self.attacks}
        current = (self.attack.source, self.attack.target)
        following = next_in_cycle(list(by_squares), current, step)
        self._select(by_squares[following])

    def on_digit(self, digit: int) -> None:
        if self.attack is None:
            raise IllegalActionError(self._why_no_attack())
        card = self._card_for_digit(digit)
        source = self.attack.source
        check_strength(card, source, self.view.ants[source])
        self._select(Attack(source, self.attack.target, card))

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "w" and self._clears_target:
            self.moves_in = not self.moves_in
            return self
        if key == "m" and self._rules_allow_march:
            if not self.view.cards(Kind.FIGHT):
                raise IllegalActionError("A march costs a Fight card, and you hold none.")
            return MarchPrompt(self)
        return super().on_other_key(key)

    def confirm(self) -> Action:
        return self.attack or Pass()


class MarchPrompt(Prompt):
    """Builds a march, one ant at a time. The cursor is where the next ant will go."""

    help = (
        "Instead of attacking, spend a Fight card to move up to its level in ants, one step each. "
        "Put the cursor where an ant should go, and + brings one from the stack in round brackets. "
        "Tab picks another neighbouring stack, - sends one back, and x clears the march."
    )

    def __init__(self, earlier: Prompt, march: March | None = None) -> None:
        super().__init__(earlier.view, earlier.names)
        view = self.view
        if march is None:
            march = plan_march(view)
        if march is None:
            march = March(view.cards(Kind.FIGHT)[0], ())
        self.earlier = earlier
        self.row = Kind.FIGHT
        self.chosen = [march.card]
        # A (source, target) pair of squares for each marching ant.
        self.steps = list(march.steps)
        self.source: int | None = None  # where the next ant will come from
        if self.steps:
            _, first_target = self.steps[0]
            self.point(first_target)
        else:
            self.point(view.squares(view.seat)[0])

    def _possible_sources(self) -> list[int]:
        """Return the stacks that can send an ant to the cursor, the largest first."""
        sources = [source for source, target in self.view.steps() if target == self.cursor]
        return sorted(sources, key=lambda source: -self.view.ants[source])

    def _arrivals(self) -> Counter[int]:
        return Counter(target for _, target in self.steps)

    def _departures(self) -> Counter[int]:
        return Counter(source for source, _ in self.steps)

    def question(self) -> str:
        card = self.chosen[0]
        card_name = words.card(card)
        if not self.steps:
            return f"March up to {card.level} with {card_name}: choose a square, and press +."
        targets = words.places(sorted(self._arrivals().items()))
        return f"March {len(self.steps)} with {card_name} to {targets}?"

    def keys(self) -> Keys:
        return [("Enter", "march"), ("+/-", "ant"), ("Tab", "from"), ("1-0", "card"), ("n", "hold")]

    def marks(self) -> dict[int, Mark]:
        marks = {target: Mark.OPEN for _, target in self.view.steps()}
        if self.source is not None:
            marks[self.source] = Mark.SOURCE
        return marks

    def changes(self) -> dict[int, int]:
        changes = self._arrivals()
        changes.subtract(self._departures())
        return dict(changes)

    def point(self, square: int) -> None:
        self.cursor = square
        sources = self._possible_sources()
        self.source = sources[0] if sources else None

    def on_tab(self, step: int) -> None:
        sources = self._possible_sources()
        if sources:
            self.source = next_in_cycle(sources, self.source, step)

    def on_digit(self, digit: int) -> None:
        card = self._card_for_digit(digit)
        self.chosen = [card]
        # A card marches at most its level in ants, so drop the steps that were added last.
        self.steps = self.steps[: card.level]

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "x":
            self.steps.clear()
        elif key == "-":
            self._remove_step()
        elif key == "+":
            self._add_step()
        elif key != "m":  # m opened this prompt, and a second press does nothing
            return super().on_other_key(key)
        return self

    def _add_step(self) -> None:
        source = self.source
        target = self.cursor
        card = self.chosen[0]
        if source is None or target is None:
            raise IllegalActionError("Ants march one step, onto an empty square or your own.")
        if self._departures()[source] >= self.view.ants[source]:
            raise IllegalActionError(f"Every ant on {square_name(source)} is marching already.")
        if len(self.steps) == card.level:
            raise IllegalActionError(
                f"{words.card(card)} marches {card.level} at most. - sends one back, and x all."
            )
        self.steps.append((source, target))

    def _remove_step(self) -> None:
        to_cursor = [(source, target) for source, target in self.steps if target == self.cursor]
        if to_cursor:
            self.steps.remove(to_cursor[-1])

    def confirm(self) -> Action:
        if not self.steps:
            return Pass()
        return March(self.chosen[0], tuple(self.steps))


class DefendPrompt(Prompt):
    """Asks the player under attack which Fight card, if any, to hit back with."""

    help = (
        "Their card kills its level in ants, whatever you do. You may answer with a Fight card no "
        "higher than your stack is large now: it kills attackers at the same instant. If it kills "
        "them all, none can move in."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        assert view.attack is not None
        if view.options.overrun:
            self.help += _OVERRUN_HELP
        self.attack = view.attack
        self.row = Kind.FIGHT
        self.cursor = view.attack.target
        self.take(advise(view))

    def take(self, move: Action) -> Prompt:
        self.chosen = [move.card] if isinstance(move, Defend) else []
        return self

    def _casualties(self) -> Casualties:
        defence_level = self.chosen[0].level if self.chosen else 0
        return casualties(self.attack, defence_level, self.view.ants)

    def question(self) -> str:
        view = self.view
        losses = self._describe_losses()
        if self.chosen:
            card = words.card(self.chosen[0])
            killed = self._casualties().attackers
            attackers = view.ants[self.attack.source]
            return f"{losses} Defend with {card}, to kill {killed} of {attackers}?"
        if view.fighters(self.attack.target):
            return f"{losses} Keep your Fight cards?"
        highest_playable = min(_MAX_CARD_LEVEL, view.ants[self.attack.target])
        return f"{losses} You have no Fight card of {highest_playable} or less."

    def _describe_losses(self) -> str:
        line = squares_cleared_by(self.view, self.attack)
        if len(line) > 1:
            return f"Overrun: you lose {words.line(line)}."
        lost = self._casualties().defenders
        return f"Under attack: you lose {lost} on {square_name(self.attack.target)}."

    def detail(self) -> str:
        line = squares_cleared_by(self.view, self.attack)
        if len(line) < 2:
            return ""
        survivors = self.view.ants[self.attack.source] - self._casualties().attackers
        squares_taken = len(squares_entered(line, survivors))
        return f"They could then move into {squares_taken or 'none'} of the {len(line)} squares."

    def keys(self) -> Keys:
        if self.chosen:
            return [("Enter", "defend"), ("1-0", "card"), ("n", "take the blow")]
        keys = [("Enter", "take the blow")]
        if self.view.fighters(self.attack.target):
            keys.append(("1-0", "card"))
        return keys

    def marks(self) -> dict[int, Mark]:
        return _attack_marks(self.view, self.attack)

    def changes(self) -> dict[int, int]:
        changes = _defender_losses(self.view, self.attack)
        changes[self.attack.source] = -self._casualties().attackers
        return changes

    def on_tab(self, step: int) -> None:
        playable = self.view.fighters(self.attack.target)
        if playable:
            current = self.chosen[0] if self.chosen else None
            self.chosen = [next_in_cycle(playable, current, step)]

    def on_digit(self, digit: int) -> None:
        card = self._card_for_digit(digit)
        square = self.attack.target
        check_strength(card, square, self.view.ants[square])
        self.chosen = [card]

    def confirm(self) -> Action:
        if not self.chosen:
            return Pass()
        return Defend(self.chosen[0])


class MoveInPrompt(Prompt):
    """Asks the attacker whether to move into the squares that the attack has cleared."""

    help = "You cleared the square. Exactly one ant may move in, even the last of its stack."

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        assert view.attack is not None
        if view.options.overrun:
            self.help += _OVERRUN_HELP
        self.source = view.attack.source
        self.target = view.attack.target
        self.cursor = self.target
        # The cleared squares, each of which gets one ant if the player moves in.
        self.squares = move_in_squares(view)
        self.enter_accepts = True

    def preselect(self, proposal: Action) -> None:
        self.enter_accepts = isinstance(proposal, Accept)

    def take(self, move: Action) -> Prompt:
        self.preselect(move)
        return self

    def question(self) -> str:
        source = square_name(self.source)
        ants_left = self.view.ants[self.source] - len(self.squares)
        if len(self.squares) > 1:
            line = words.line(self.squares)
            if self.enter_accepts:
                return f"The line is clear. Move an ant to each of {line}, leaving {ants_left}?"
            return f"The line is clear. Keep your ants on {source}, and leave {line} empty?"
        target = square_name(self.target)
        if self.enter_accepts:
            return f"{target} is clear. Move one ant in, leaving {ants_left} on {source}?"
        return f"{target} is clear. Keep your last ant on {source}, which pays?"

    def keys(self) -> Keys:
        if self.enter_accepts:
            return [("Enter", "move in"), ("n", "stay")]
        return [("Enter", "stay"), ("y", "move in")]

    def marks(self) -> dict[int, Mark]:
        marks = {self.source: Mark.SOURCE}
        for square in self.squares:
            marks[square] = Mark.TARGET
        return marks

    def changes(self) -> dict[int, int]:
        if not self.enter_accepts:
            return {}
        changes = {self.source: -len(self.squares)}
        for square in self.squares:
            changes[square] = 1
        return changes

    def on_other_key(self, key: str) -> Action | Prompt:
        if key == "y":
            return Accept()
        return super().on_other_key(key)

    def confirm(self) -> Action:
        return Accept() if self.enter_accepts else Pass()
