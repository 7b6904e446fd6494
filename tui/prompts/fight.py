"""Attacking, defending, moving in and marching."""

from collections import Counter
from collections.abc import Sequence

from anthill.actions import Accept, Action, Ask, Attack, Defend, IllegalActionError, March, Pass
from anthill.board import square_name
from anthill.bots.normal import advise, plan_march, ranked_attacks
from anthill.cards import Kind
from anthill.insight import entering, line_of
from anthill.phases.fight import Casualties, casualties, check_strength, entered
from anthill.view import View
from tui.prompts.base import Keys, Mark, Prompt, cycled
from tui.text import overview, words

_OVERRUN = (
    " A card's spare strength overruns: it goes on in a straight line, and clears each stack that "
    "it can kill whole. Then one ant moves to each, while any are left to guard their own square."
)


def _deaths(view: View, attack: Attack) -> dict[int, int]:
    """The defender's, as changes to the board."""
    killed = {attack.target: -casualties(attack, 0, view.ants).defenders}
    return killed | {square: -view.ants[square] for square in line_of(view, attack)}


def _line_marks(view: View, attack: Attack) -> dict[int, Mark]:
    return {attack.source: Mark.SOURCE} | dict.fromkeys(_deaths(view, attack), Mark.TARGET)


class AttackPrompt(Prompt):
    help = (
        "One of your stacks may attack an enemy stack that shares an edge with it. Your card kills "
        "its level in ants, and may be no higher than your stack is large. They may hit back. "
        "If it clears the square one ant moves in, unless you turn that off with w."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        self.help += _OVERRUN if view.options.overrun else ""
        best: dict[tuple[int, int], Attack] = {}
        for attack in ranked_attacks(view):
            best.setdefault((attack.source, attack.target), attack)
        self.attacks = list(best.values())
        self.attack: Attack | None = None
        self.moves_in = True  # if the attack clears its square
        if self.attacks:
            self._select(self.attacks[0])

    def take(self, move: Action) -> Prompt:
        if isinstance(move, Attack):
            self._select(move)
        return MarchPrompt(self, move) if isinstance(move, March) else super().take(move)

    @property
    def could_move_in(self) -> bool:
        if self.attack is None:
            return False
        return self.attack.card.level >= self.view.ants[self.attack.target]

    def _select(self, attack: Attack) -> None:
        self.attack, self.chosen, self.cursor = attack, [attack.card], attack.target
        self.row = Kind.FIGHT

    def question(self) -> str:
        view, attack = self.view, self.attack
        if attack is None:
            if not view.cards(Kind.FIGHT):
                return "No attack: you hold no Fight card."
            return "No attack: no stack of yours beside an enemy is as big as your Fight cards."
        card, defenders = attack.card, view.ants[attack.target]
        killed = casualties(attack, 0, view.ants).defenders
        kills = f"all {defenders}" if killed == defenders else f"{killed} of {defenders}"
        kills = "the one ant" if defenders == killed == 1 else kills
        again, line = " again" if view.ask is Ask.PRESS else "", line_of(view, attack)
        then = ""
        if self.could_move_in:
            then = ", and you move in" if self.moves_in else ", and you stay put"
        if line[1:]:
            source = square_name(attack.source)
            return f"Overrun {words.line(line)} from {source} with {words.card(card)}{then}?"
        return (
            f"Attack {square_name(attack.target)}{again} from "
            f"{square_name(attack.source)} with {words.card(card)}? It kills {kills}{then}."
        )

    def detail(self) -> str:
        return overview.odds(self.view, self.attack) if self.attack else ""

    def keys(self) -> Keys:
        march = [("m", "march")] if self._may_march and self.view.cards(Kind.FIGHT) else []
        if self.attack is None:
            return [("Enter", "go on"), *march]
        others = [("Tab", "target")] if len(self.attacks) > 1 else []
        stay = [("w", "stay put" if self.moves_in else "move in")] if self.could_move_in else []
        return [("Enter", "attack"), ("n", "hold"), *stay, *others, ("1-0", "card"), *march]

    @property
    def _may_march(self) -> bool:
        return self.view.options.march and self.view.ask is Ask.FIGHT

    def marks(self) -> dict[int, Mark]:
        marks = {attack.target: Mark.OPEN for attack in self.attacks}
        return marks | _line_marks(self.view, self.attack) if self.attack else marks

    def changes(self) -> dict[int, int]:
        return _deaths(self.view, self.attack) if self.attack else {}

    def point(self, square: int) -> None:
        self.cursor = square
        if attack := next((a for a in self.attacks if a.target == square), None):
            self._select(attack)

    def tab(self, step: int) -> None:
        if now := self.attack:
            pairs = [(attack.source, attack.target) for attack in self.attacks]
            self._select(self.attacks[pairs.index(cycled(pairs, (now.source, now.target), step))])

    def digit(self, digit: int) -> None:
        if self.attack is None:
            raise IllegalActionError(self.question())
        card, source = self.card(digit), self.attack.source
        check_strength(card, source, self.view.ants[source])
        self._select(Attack(source, self.attack.target, card))

    def confirm(self) -> Action:
        return self.attack or Pass()

    def letter(self, key: str) -> Action | Prompt:
        if key == "w" and self.could_move_in:
            self.moves_in = not self.moves_in
            return self
        if key != "m" or not self._may_march:
            return super().letter(key)
        if not self.view.cards(Kind.FIGHT):
            raise IllegalActionError("A march costs a Fight card, and you hold none.")
        return MarchPrompt(self)


class MarchPrompt(Prompt):
    help = (
        "Instead of attacking, spend a Fight card to move up to its level in ants, one step each. "
        "Put the cursor where an ant should go, and + brings one from the stack in round brackets. "
        "Tab picks another neighbouring stack, - sends one back, and x clears the march."
    )

    def __init__(self, earlier: Prompt, plan: March | None = None) -> None:
        super().__init__(earlier.view, earlier.names)
        plan = plan or plan_march(self.view) or March(self.view.cards(Kind.FIGHT)[0], ())
        self.earlier, self.row = earlier, Kind.FIGHT
        self.chosen, self.steps = [plan.card], list(plan.steps)
        self.source: int | None = None
        self.point(self.steps[0][1] if self.steps else self.view.squares(self.view.seat)[0])

    def _sources(self) -> list[int]:
        sources = [source for source, target in self.view.steps() if target == self.cursor]
        return sorted(sources, key=lambda source: -self.view.ants[source])

    def point(self, square: int) -> None:
        self.cursor = square
        self.source = next(iter(self._sources()), None)

    def question(self) -> str:
        card = self.chosen[0]
        name = words.card(card)
        if not self.steps:
            return (
                f"March up to {card.level} with {words.card(card)}: choose a square, and press +."
            )
        reached = words.places(sorted(Counter(target for _, target in self.steps).items()))
        return f"March {len(self.steps)} with {name} to {reached}?"

    def keys(self) -> Keys:
        return [("Enter", "march"), ("+/-", "ant"), ("Tab", "from"), ("1-0", "card"), ("n", "hold")]

    def marks(self) -> dict[int, Mark]:
        marks = {target: Mark.OPEN for _, target in self.view.steps()}
        return marks if self.source is None else marks | {self.source: Mark.SOURCE}

    def changes(self) -> dict[int, int]:
        changes = Counter(target for _, target in self.steps)
        changes.subtract(source for source, _ in self.steps)
        return dict(changes)

    def tab(self, step: int) -> None:
        if sources := self._sources():
            self.source = cycled(sources, self.source, step)

    def digit(self, digit: int) -> None:
        self.chosen = [self.card(digit)]
        del self.steps[self.chosen[0].level :]

    def letter(self, key: str) -> Action | Prompt:
        if key == "x":
            self.steps.clear()
        elif key == "-":
            if arriving := [step for step in self.steps if step[1] == self.cursor]:
                self.steps.remove(arriving[-1])
        elif key == "+":
            self._add_step()
        elif key != "m":
            return super().letter(key)
        return self

    def _add_step(self) -> None:
        source, target = self.source, self.cursor
        if source is None or target is None:
            raise IllegalActionError("Ants march one step, onto an empty square or your own.")
        if sum(1 for step in self.steps if step[0] == source) >= self.view.ants[source]:
            raise IllegalActionError(f"Every ant on {square_name(source)} is marching already.")
        if len(self.steps) == (card := self.chosen[0]).level:
            raise IllegalActionError(
                f"{words.card(card)} marches {card.level} at most. - sends one back, and x all."
            )
        self.steps.append((source, target))

    def confirm(self) -> Action:
        return March(self.chosen[0], tuple(self.steps)) if self.steps else Pass()


class DefendPrompt(Prompt):
    help = (
        "Their card kills its level in ants, whatever you do. You may answer with a Fight card no "
        "higher than your stack is large now: it kills attackers at the same instant. If it kills "
        "them all, none can move in."
    )

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        assert view.attack is not None
        self.attack, self.row, self.cursor = view.attack, Kind.FIGHT, view.attack.target
        self.help += _OVERRUN if view.options.overrun else ""
        self.take(advise(view))

    def take(self, move: Action) -> Prompt:
        self.chosen = [move.card] if isinstance(move, Defend) else []
        return self

    def question(self) -> str:
        view, attack = self.view, self.attack
        lost, kills = self._casualties()
        blow = f"Under attack: you lose {lost} on {square_name(attack.target)}."
        if len(line := line_of(view, attack)) > 1:
            blow = f"Overrun: you lose {words.line(line)}."
        if self.chosen:
            card, attackers = self.chosen[0], view.ants[attack.source]
            return f"{blow} Defend with {words.card(card)}, to kill {kills} of {attackers}?"
        if view.fighters(attack.target):
            return f"{blow} Keep your Fight cards?"
        return f"{blow} You have no Fight card of {min(10, view.ants[attack.target])} or less."

    def detail(self) -> str:
        if len(line := line_of(self.view, self.attack)) < 2:
            return ""
        survivors = self.view.ants[self.attack.source] - self._casualties().attackers
        taken = len(entered(line, survivors)) or "none"
        return f"They could then move into {taken} of the {len(line)} squares."

    def keys(self) -> Keys:
        if self.chosen:
            return [("Enter", "defend"), ("1-0", "card"), ("n", "take the blow")]
        card = [("1-0", "card")] if self.view.fighters(self.attack.target) else []
        return [("Enter", "take the blow"), *card]

    def marks(self) -> dict[int, Mark]:
        return _line_marks(self.view, self.attack)

    def changes(self) -> dict[int, int]:
        return _deaths(self.view, self.attack) | {self.attack.source: -self._casualties().attackers}

    def _casualties(self) -> Casualties:
        return casualties(self.attack, self.chosen[0].level if self.chosen else 0, self.view.ants)

    def tab(self, step: int) -> None:
        if cards := self.view.fighters(self.attack.target):
            self.chosen = [cycled(cards, next(iter(self.chosen), None), step)]

    def digit(self, digit: int) -> None:
        card, square = self.card(digit), self.attack.target
        check_strength(card, square, self.view.ants[square])
        self.chosen = [card]

    def confirm(self) -> Action:
        return Defend(self.chosen[0]) if self.chosen else Pass()


class MoveInPrompt(Prompt):
    help = "You cleared the square. Exactly one ant may move in, even the last of its stack."

    def __init__(self, view: View, names: Sequence[str]) -> None:
        super().__init__(view, names)
        assert view.attack is not None
        self.source, self.target = view.attack.source, view.attack.target
        self.cursor, self.willing, self.squares = self.target, True, entering(view)
        self.help += _OVERRUN if view.options.overrun else ""

    def preselect(self, proposal: Action) -> None:
        self.willing = isinstance(proposal, Accept)

    def take(self, move: Action) -> Prompt:
        self.preselect(move)
        return self

    def question(self) -> str:
        source, left = square_name(self.source), self.view.ants[self.source] - len(self.squares)
        if self.squares[1:]:
            squares = words.line(self.squares)
            if self.willing:
                return f"The line is clear. Move an ant to each of {squares}, leaving {left}?"
            return f"The line is clear. Keep your ants on {source}, and leave {squares} empty?"
        if not self.willing:
            return (
                f"{square_name(self.target)} is clear. Keep your last ant on {source}, which pays?"
            )
        return f"{square_name(self.target)} is clear. Move one ant in, leaving {left} on {source}?"

    def keys(self) -> Keys:
        if self.willing:
            return [("Enter", "move in"), ("n", "stay")]
        return [("Enter", "stay"), ("y", "move in")]

    def marks(self) -> dict[int, Mark]:
        return {self.source: Mark.SOURCE} | dict.fromkeys(self.squares, Mark.TARGET)

    def changes(self) -> dict[int, int]:
        moved = {self.source: -len(self.squares)} | dict.fromkeys(self.squares, 1)
        return moved if self.willing else {}

    def confirm(self) -> Action:
        return Accept() if self.willing else Pass()

    def letter(self, key: str) -> Action | Prompt:
        return Accept() if key == "y" else super().letter(key)
