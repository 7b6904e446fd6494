"""Text about saved games: their rows in a list, a player's wins and losses, and export warnings."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from anthill.events import Ending
from net.session import GIVEN_UP, GameSummary, Outcome, parse_game_id
from net.text import is_same_name
from tui.text import words

NO_GAMES = "There is no saved game yet."
HEADINGS = ("When", "Player", "Against", "Rules", "Result")
_NO_EXTRA_OPTIONS = "as published"  # the value of `GameSummary.options` for a plain preset


def table_cells(game: GameSummary) -> tuple[str, str, str, str, str]:
    """Return a game's cells in the list of games, one for each of `HEADINGS`."""
    when = ""
    if game.played:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.played / 1e9))
    if not game.seats:  # the game's file cannot be read, or has not been read yet
        state = "damaged" if game.read_error else "..."
        return when, "", f"game {game.game}", "", state

    rival_seats = [seat for seat in range(len(game.names)) if seat not in game.seats]
    rivals = ", ".join(game.bots[seat] or game.names[seat] for seat in rival_seats)
    rules = game.preset
    if game.options != _NO_EXTRA_OPTIONS:
        rules += "+"
    return when, ", ".join(game.players), rivals, rules, describe_result(game)


def describe_in_one_line(game: GameSummary) -> str:
    """Describe a game in one line of plain text, which starts with its id."""
    when, players, rivals, _, outcome = table_cells(game)
    if not game.seats:
        return f"{game.game}  {when}  {outcome}. {game.read_error}".strip()
    if rivals:
        players += f" against {rivals}"
    rules = game.preset
    if game.options != _NO_EXTRA_OPTIONS:
        rules += f", {game.options}"
    return f"{game.game}  {when}  {players}; {rules}: {outcome}"


def describe_result(game: GameSummary) -> str:
    """Say how a game ended or stands, and mark anything unusual: "won 30-21 (undo)"."""
    text = _describe_outcome(game)
    if game.desynced:
        text += " (out of sync)"
    if game.copy_of:
        text += " (copy)"
    if game.take_backs:
        text += " (undo)"
    return text


def _describe_outcome(game: GameSummary) -> str:
    own_seat = game.seats[0]
    best_rival = max(squares for seat, squares in enumerate(game.squares) if seat != own_seat)
    score = f"{game.squares[own_seat]}-{best_rival}"
    outcomes = set(game.outcomes)
    if Outcome.PLAYING in outcomes:
        return f"round {game.round}, {score}"

    shared_keyboard = len(game.seats) > 1
    if shared_keyboard and game.winners and outcomes != {Outcome.DRAWN}:
        winners = words.listed(game.names[winner] for winner in game.winners)
        verb = "won" if len(game.winners) == 1 else "drew"
        return f"{winners} {verb}"

    outcome = game.outcomes[0]
    if len(outcomes) > 1:  # every player at this keyboard is out, and only some conceded
        outcome = Outcome.LOST
    if outcome in GIVEN_UP:
        return str(outcome)
    return f"{outcome} {score}"


def counted_as(game: GameSummary, outcome: str) -> str | None:
    """Return how an outcome counts in a player's wins and losses, or None if it does not count."""
    if game.take_backs or game.originals or outcome in (Outcome.PLAYING, Outcome.LEFT):
        return None
    if outcome == Outcome.CONCEDED:
        return Outcome.LOST
    if game.ending == Ending.CALLED and any(game.bots):
        return None  # bots always agree to stop, so the result proves nothing
    return outcome


def describe_record(games: Iterable[GameSummary], player: str) -> str:
    """Sum up a player's wins and losses. A game counts once against each kind of rival in it."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for seat, outcome in zip(game.seats, game.outcomes, strict=True):
            counted = counted_as(game, outcome)
            if counted and is_same_name(game.names[seat], player):
                for rival in _rivals_of(game, seat):
                    tallies[rival][counted] += 1
    if not tallies:
        return f"{player}: no wins or losses yet."

    parts = []
    most_played_first = sorted(tallies, key=lambda rival: (-tallies[rival].total(), rival))
    for rival in most_played_first:
        tally = tallies[rival]
        part = f"against {rival}, won {tally[Outcome.WON]}, lost {tally[Outcome.LOST]}"
        if tally[Outcome.DRAWN]:
            part += f", drawn {tally[Outcome.DRAWN]}"
        parts.append(part)
    return f"{player}: {'; '.join(parts)}."


def _rivals_of(game: GameSummary, own_seat: int) -> set[str]:
    """Name a seat's rivals: each person by name, and the bots by their level."""
    rivals = set()
    for seat, name in enumerate(game.names):
        if seat != own_seat:
            level = game.bots[seat]
            rivals.add(f"{level} bots" if level else name)
    return rivals


def export_warnings(game: GameSummary) -> list[str]:
    """List the secrets that an exported file of this game would give away."""
    warnings = []
    if not game.hands_open:
        warnings.append("The game may not be over, and the file gives away every hand.")
    if game.originals:
        warnings.append(_warn_of_seeds(game.originals))
    if game.locked:
        warnings.append("Anyone with the file can try to crack the table's password.")
    return warnings


def _warn_of_seeds(originals: Sequence[str]) -> str:
    """Warn that a copy holds the seeds of the games that it came from, whose ids may be unknown."""
    games = [f"game {game_id}" for game_id in originals if parse_game_id(game_id)]
    unnamed = len(originals) - len(games)
    if unnamed:
        games.append(words.count(unnamed, "earlier game"))
    if len(originals) > 1:
        return f"The file gives away the dice and cards of {words.listed(games)}."
    return f"The file gives away the dice and cards of {games[0]}."
