"""A club's hall, its main menu, in plain mode.

The list is printed as the member enters the hall. After that each change gets one line, and an
entry keeps its number, so a number that was typed a moment too late never picks something else.
"""

from collections.abc import Sequence

from anthill.options import PRESETS, usual_preset
from net.club import (
    USUAL_DAYS_PER_MOVE,
    ClubTable,
    HallLine,
    ListedGame,
    MyChallenge,
    MyGame,
)
from net.errors import AnthillError, RefusedError
from net.text import clean_name, is_name_too_long, is_same_name
from tui.flows.club import challenges
from tui.flows.club.hall_model import HallChoice, HallEntry, HallModel
from tui.flows.frontend import Frontend
from tui.flows.menu_choice import MenuChoice
from tui.plain.console import QUIT_VERBS, Console
from tui.text import club as text
from tui.text import words

_HELP = """\
A number or a first word picks from the list. You can also type:
challenge NAME[,NAME...] [PRESET] [DAYS]: invite members, with 1, 3 or 7 days a move.
accept NAME, decline NAME: answer that member's challenge.
withdraw NAME: call off your challenge to that member.
resume GAME: open one of your games, by its id or a rival's name.
say TEXT: write in the hall's chat. chat: read all of it.
list: print the list again. who: who is here.
quit: leave the club."""
_INSTRUCTION = "Type a number or a first word, or help. Enter for 1."
_MAX_CHAT_ON_ENTRY = 5  # the lines of chat that are printed as the member first enters


class PlainHall:
    """Runs the hall for one member's whole visit."""

    def __init__(self, model: HallModel, frontend: Frontend, console: Console) -> None:
        self._model = model
        self._launcher = model.launcher
        self._hide_paths = frontend.hide_paths
        self._keyboard = console.keyboard
        self._say = console.say
        # The entries by their numbers, less one. None is an entry that has gone.
        self._listed: list[HallEntry | None] = []
        self._present: set[str] = set()
        self._last_chat_line = 0  # the number of the last line of chat that was printed
        self._last_typed_chat = False
        self.is_open = False

    async def choose(self) -> HallChoice:
        """List the hall's entries, and carry out commands until the member picks one."""
        self._print_chat(self._new_chat()[-_MAX_CHAT_ON_ENTRY:])
        self._print_list()
        self._model.listeners.append(self._print_changes)
        self.is_open = True
        try:
            while True:
                line = await self._keyboard.next_line()
                try:
                    choice = await self._handle(line.strip())
                except (AnthillError, RefusedError) as error:
                    self._say(self._hide_paths(str(error)))
                    continue
                if choice:
                    return choice
        finally:
            self.is_open = False
            self._model.listeners.remove(self._print_changes)

    # ---- Printing

    def _current_entries(self) -> list[HallEntry]:
        """Return the hall's entries. A game that is in two of the model's lists appears once."""
        model = self._model
        entries: dict[object, HallEntry] = {}
        for entry in [*model.entries, *model.tables.values(), *model.other_games]:
            entries.setdefault(entry.identity, entry)
        return list(entries.values())

    def _print_list(self) -> None:
        entries = self._current_entries()
        self._listed = list(entries)
        self._present = {visitor.name for visitor in self._model.visitors}
        lines = [_entry_line(number, entry) for number, entry in enumerate(entries, 1)]
        self._say("\n".join([f"The hall. {self._who_is_here()}", *lines, _INSTRUCTION]))

    def _who_is_here(self) -> str:
        visitors = [f"{visitor.name} ({visitor.doing})" for visitor in self._model.visitors]
        return f"Here: {words.listed(visitors)}."

    def _new_chat(self) -> list[HallLine]:
        return [line for line in self._model.chat if line.number > self._last_chat_line]

    def _print_chat(self, lines: Sequence[HallLine]) -> None:
        for line in lines:
            self._say(f"{text.when_said(line)} {text.speaker_of(line)} {line.text}")
            self._last_chat_line = line.number

    def _print_changes(self) -> None:
        were_present = self._present
        self._present = {visitor.name for visitor in self._model.visitors}
        for name in sorted(were_present ^ self._present):
            verb = "come" if name in self._present else "gone"
            self._say(f"{name} has {verb}.")
        self._print_chat(self._new_chat())
        self._update_listed()

    def _update_listed(self) -> None:
        """Number and print the new entries, and print those that now offer something else."""
        current = {entry.identity: entry for entry in self._current_entries()}
        for index, before in enumerate(self._listed):
            if before is None:
                continue
            entry = current.pop(before.identity, None)
            self._listed[index] = entry
            if entry and _is_news(before, entry):
                self._say(_entry_line(index + 1, entry))
        for entry in current.values():
            self._listed.append(entry)
            self._say(_entry_line(len(self._listed), entry))

    # ---- Commands

    async def _handle(self, line: str) -> HallChoice | None:
        """Carry out a typed line, and return the entry that it picks, if it picks one."""
        first_word, _, rest = line.partition(" ")
        verb = first_word.lower()
        rest = rest.strip()
        # When several lines are pasted as chat, the later ones must not be taken for commands.
        if self._last_typed_chat and self._keyboard.last_was_pasted and verb != "say":
            await self._launcher.say(line)
            return None
        self._last_typed_chat = verb == "say"
        match verb:
            case "help" | "?":
                self._say(_HELP)
            case "list":
                self._print_list()
            case "who":
                self._say(self._who_is_here())
            case "say" | "chat" if rest:
                await self._launcher.say(rest)
            case "say" | "chat":
                self._print_all_chat()
            case "challenge" if rest:
                await self._challenge(rest)
            case "accept":
                await self._accept(self._challenge_from(rest))
            case "decline":
                challenge = self._challenge_from(rest)
                await self._launcher.call_off_challenge(challenge.game)
                self._say(f"You have declined {challenge.challenger}'s challenge.")
            case "withdraw":
                await self._launcher.call_off_challenge(self._challenge_with(rest).game)
                self._say("That challenge is off.")
            case "resume" if rest:
                return self._game_called(rest)
            case _ if verb in QUIT_VERBS and not rest:
                return MenuChoice.QUIT
            case _:
                return self._entry_picked_by(line.lower())
        return None

    def _print_all_chat(self) -> None:
        self._print_chat(self._model.chat)
        if not self._model.chat:
            self._say("Nobody has said anything yet. Type say, and then your words.")

    def _entry_picked_by(self, typed: str) -> HallChoice:
        number = typed.rstrip(".") or "1"
        for index, entry in enumerate(self._listed):
            if number == str(index + 1):
                if entry is None:
                    raise RefusedError(f"Number {number} has gone. Type list to see what is left.")
                return entry.choice
        matches = [each for each in self._listed if each and each.label.lower().startswith(typed)]
        if len(matches) == 1:
            return matches[0].choice
        if matches:
            raise RefusedError("Several entries begin like that. Type a number.")
        raise RefusedError(f"That is not in the list. {_INSTRUCTION}")

    async def _challenge(self, typed: str) -> None:
        """Send a challenge, given as NAME[,NAME...] [PRESET] [DAYS]. A name may hold spaces."""
        preset = ""
        days = None
        while not self._are_members(typed):
            start, _, last_word = typed.rpartition(" ")
            if start and not preset and last_word.lower() in PRESETS:
                preset = last_word.lower()
            elif start and days is None and last_word.isdecimal() and len(last_word) < 4:
                days = int(last_word)
            elif self._are_members(start):
                presets = words.listed(PRESETS, "or")
                raise RefusedError(f"After the names, give {presets}, and 1, 3 or 7 for the days.")
            else:
                break  # the referee will say which name it does not know
            typed = start.strip()
        names = self._split_names(typed)
        preset = preset or usual_preset(1 + len(names))
        if days is None:
            days = USUAL_DAYS_PER_MOVE
        self._say(await challenges.send(self._launcher, names, preset, days))

    def _split_names(self, typed: str) -> list[str]:
        if self._is_member(typed):  # a name may hold a comma
            return [typed]
        return [name.strip() for name in typed.split(",") if name.strip()]

    def _are_members(self, typed: str) -> bool:
        names = self._split_names(typed)
        return bool(names) and all(self._is_member(name) for name in names)

    def _is_member(self, name: str) -> bool:
        return not is_name_too_long(name) and self._launcher.club.named(name) is not None

    async def _accept(self, challenge: MyChallenge) -> None:
        await self._launcher.accept_challenge(challenge.game)
        self._say(challenges.describe_progress(self._launcher, challenge.game))

    def _challenge_from(self, name: str) -> MyChallenge:
        """Return the challenge that this member has sent. With no name, there must be only one."""
        received = [each for each in self._launcher.referee.challenges if each.needs_my_answer]
        matches = [each for each in received if not name or is_same_name(each.challenger, name)]
        if len(matches) == 1:
            return matches[0]
        if not received:
            raise RefusedError("No challenge is waiting for your answer.")
        challengers = words.listed([each.challenger for each in received], "or")
        raise RefusedError(f"Name the challenger: {challengers}.")

    def _challenge_with(self, name: str) -> MyChallenge:
        """Return the challenge with this member that we have sent or accepted."""
        pending = [each for each in self._launcher.referee.challenges if not each.needs_my_answer]
        matches = [each for each in pending if not name or _is_among(name, each.rivals)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise RefusedError("You have several such challenges. Pick one by its number.")
        raise RefusedError("You have no such challenge to withdraw.")

    def _game_called(self, typed: str) -> MyGame:
        games = self._launcher.referee.games
        matches = [game for game in games if game.game == typed.lower()]
        if not matches:
            matches = [game for game in games if _is_among(typed, game.rivals)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            ids = words.listed([game.game for game in matches], "or")
            raise RefusedError(f"You have several games with {clean_name(typed)}: name {ids}.")
        raise RefusedError(f"You have no game called {clean_name(typed)}. Type list to see them.")


def _is_among(name: str, names: Sequence[str]) -> bool:
    return any(is_same_name(name, other) for other in names)


def _is_news(before: HallEntry, entry: HallEntry) -> bool:
    """Tell whether a change to an entry deserves a line. Rounds and passing time do not."""
    if _is_others_game(before.choice) and _is_others_game(entry.choice):
        return False  # its players have only left the table, or come back to it
    return entry.label != before.label or bool(entry.unread and entry.unread != before.unread)


def _is_others_game(choice: HallChoice) -> bool:
    """Tell whether this is a game in progress in which the member has no seat."""
    if isinstance(choice, ListedGame):
        return choice.places is None
    return isinstance(choice, ClubTable) and choice.round > 0


def _entry_line(number: int, entry: HallEntry) -> str:
    details = [entry.detail, entry.time_left, entry.unread]
    match entry.choice:
        case MyGame(game=game_id):
            details.append(f"game {game_id}")
        case MyChallenge(preset=preset, days_per_move=days):
            details.append(text.describe_terms(preset, days))
    return f"{number}. {entry.label:<9} {', '.join(filter(None, details))}".strip()
