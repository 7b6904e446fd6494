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
from tui.prompts.base import Keys, Mark, Prompt, first_that_fits, next_in_cycle
from tui.text import overview, words

_OVERRUN_HELP = (
    "\n\nAn overrun happens when a Fight card is higher than the stack that it attacks. The kills "
    "left over carry on in a straight line, and clear each further stack that they can kill "
    "completely. The attacker may then move one ant into each cleared square, but must leave one "
    "behind."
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
        "A stack is all your ants on one square. Once a turn, one stack may attack an enemy stack "
        "next to it, but not diagonally. You play a Fight card. It kills as many ants as its "
        "number, and needs a stack at least that big. The defender may hit back with a Fight card "
        "too.\n\n"
        "Tab chooses another target, a number chooses another card, and n skips the attack. If you "
        "kill every defender, one of your ants moves in and takes the square. Press w before you "
        "attack to stay put instead."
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
        line = squares_cleared_by(self.view, attack)
        if len(line) > 1:
            afterwards = "move in" if self.moves_in else "stay put"
            cleared = words.line(line)
            return f"Clear {cleared} from {source} with {card} (an overrun), and {afterwards}?"
        target = square_name(attack.target)
        again = " again" if self.view.ask is Ask.PRESS else ""
        attacking = f"Attack {target}{again} from {source} with {card}?"
        if self._clears_target and self.moves_in and self.view.ants[attack.source] == 1:
            warning = f"moving in leaves {source} empty."
            return first_that_fits(
                f"{attacking} You kill 1, but {warning}", f"{attacking} But {warning}"
            )
        return f"{attacking} You kill {self._describe_kills(attack)}{self._describe_moving_in()}."

    def _why_no_attack(self) -> str:
        if not self.view.cards(Kind.FIGHT):
            return "You cannot attack: you have no Fight card."
        if not self.view.front():
            return "You cannot attack: none of your stacks is next to an enemy."
        return "You cannot attack: a Fight card needs a stack at least as big as its number."

    def _describe_kills(self, attack: Attack) -> str:
        defenders = self.view.ants[attack.target]
        killed = casualties(attack, 0, self.view.ants).defenders
        if killed != defenders:
            return f"{killed} of its {defenders} ants"
        if defenders == 1:
            return "its only ant"
        if defenders == 2:
            return "both ants"
        return f"all {defenders} ants"

    def _describe_moving_in(self) -> str:
        if not self._clears_target:
            return ""
        if self.moves_in:
            return " and move in"
        return " and stay put"

    def detail(self) -> str:
        if self.attack is None:
            return ""
        return first_that_fits(
            overview.describe_odds(self.view, self.attack, moves_in=self.moves_in),
            overview.describe_odds(self.view, self.attack, brief=True, moves_in=self.moves_in),
        )

    def keys(self) -> Keys:
        if self.attack is None:
            keys = [("Enter", "go on")]
        else:
            keys = [("Enter", "attack"), ("n", "skip")]
            if len(self.attacks) > 1:
                keys.append(("Tab", "target"))
            keys.append(("0-9", "card"))
            if self._clears_target:
                keys.append(("w", "don't move in" if self.moves_in else "move in"))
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
        if key == "w" and self.attack:
            raise IllegalActionError("You cannot move in anyway: some defenders would survive.")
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
        "Instead of attacking, you may spend a Fight card to march. It moves up to as many ants "
        "as its number, one square each. Put the cursor where an ant should go, and press + to "
        "bring one from the stack in curly brackets. Tab chooses another stack to bring ants from. "
        "Press - to send one ant back, or x to send them all back."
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
            ants = words.count(card.level, "ant")
            return f"March up to {ants} with {card_name}: choose a square, and press +."
        targets = words.places(sorted(self._arrivals().items()))
        return f"March {words.count(len(self.steps), 'ant')} to {targets} with {card_name}?"

    def keys(self) -> Keys:
        return [("Enter", "march"), ("+/-", "ant"), ("Tab", "from"), ("0-9", "card"), ("n", "skip")]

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
        elif key == "m":
            raise IllegalActionError("You are marching already. Backspace goes back to attacking.")
        else:
            return super().on_other_key(key)
        return self

    def _add_step(self) -> None:
        source = self.source
        target = self.cursor
        card = self.chosen[0]
        if source is None or target is None:
            raise IllegalActionError("Ants march one square, to an empty square or one of yours.")
        if self._departures()[source] >= self.view.ants[source]:
            raise IllegalActionError(f"Every ant on {square_name(source)} is marching already.")
        if len(self.steps) == card.level:
            raise IllegalActionError(
                f"{words.card(card)} moves no more ants than this. Press - to send one back."
            )
        self.steps.append((source, target))

    def _remove_step(self) -> None:
        to_cursor = [(source, target) for source, target in self.steps if target == self.cursor]
        if not to_cursor:
            raise IllegalActionError("No ant is marching to this square.")
        self.steps.remove(to_cursor[-1])

    def confirm(self) -> Action:
        if not self.steps:
            return Pass()
        return March(self.chosen[0], tuple(self.steps))


class DefendPrompt(Prompt):
    """Asks the player under attack which Fight card, if any, to hit back with."""

    help = (
        "You cannot save your ants: the attacker's card kills them, whatever you do. But you may "
        "hit back at the same moment with a Fight card of your own. It kills as many attackers as "
        "its number, and needs a stack at least that big, counted before your losses. If you kill "
        "every attacker, none can move in and take your square."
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
            defending = f"{losses} Defend with {card}"
            return first_that_fits(
                f"{defending} to kill {killed} of their {attackers} attacking ants?",
                f"{defending} to kill {words.count(killed, 'attacker')}?",
                f"{defending} to kill {killed}?",
                f"{defending}?",
            )
        if view.fighters(self.attack.target):
            return f"{losses} Keep your Fight cards?"
        return f"{losses} You cannot defend."

    def _describe_losses(self) -> str:
        line = squares_cleared_by(self.view, self.attack)
        if len(line) > 1:
            return f"Overrun: you lose all ants on {words.line(line)}."
        lost = words.count(self._casualties().defenders, "ant")
        return f"Under attack: you lose {lost} on {square_name(self.attack.target)}."

    def detail(self) -> str:
        view = self.view
        line = squares_cleared_by(view, self.attack)
        if len(line) > 1:
            survivors = view.ants[self.attack.source] - self._casualties().attackers
            taken = len(squares_entered(line, survivors))
            if taken == len(line):
                return "The attacker could still take each of those squares."
            return f"The attacker could then take {taken or 'none'} of those {len(line)} squares."
        if view.fighters(self.attack.target):
            return "Defending kills attackers, but saves none of your ants."
        if not view.cards(Kind.FIGHT):
            return "You have no Fight card."
        stack = view.ants[self.attack.target]
        return f"Your Fight cards are all too high for a stack of {stack}."

    def keys(self) -> Keys:
        if self.chosen:
            return [("Enter", "defend"), ("0-9", "card"), ("n", "do not defend")]
        keys = [("Enter", "take the loss")]
        if self.view.fighters(self.attack.target):
            keys.append(("0-9", "card"))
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

    help = (
        "You have killed every defender, so one of your ants may move in and take the square. If "
        "that ant is the last of its stack, you give up the square that it leaves."
    )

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
        cleared = words.line(self.squares)
        if not self.enter_accepts:
            return f"Stay on {source}, and leave {cleared} empty?"
        if not ants_left:
            return f"Take {cleared} with your last ant on {source}? That leaves {source} empty."
        return (
            f"Move in and take {cleared}? That leaves {words.count(ants_left, 'ant')} on {source}."
        )

    def detail(self) -> str:
        if self.enter_accepts or self.view.ants[self.source] > 1:
            return ""
        source = square_name(self.source)
        return f"Moving in would take your last ant off {source}, and give up that square."

    def keys(self) -> Keys:
        if self.enter_accepts:
            return [("Enter", "move in"), ("n", "stay put")]
        return [("Enter", "stay put"), ("y", "move in")]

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
