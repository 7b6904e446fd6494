"""Saved games, in words."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from anthill.events import Ending
from net.session import GIVEN_UP, GameSummary, Outcome, typed_game_id
from net.text import same_name
from tui.text import words

NO_GAMES = "There is no saved game yet."
HEADINGS = ("When", "Player", "Against", "Rules", "Result")


def columns(game: GameSummary) -> tuple[str, str, str, str, str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.played / 1e9)) if game.played else ""
    if not game.seats:
        return when, "", f"game {game.game}", "", "damaged" if game.trouble else "..."
    seats = (seat for seat in range(len(game.names)) if seat not in game.seats)
    rivals = ", ".join(game.bots[seat] or game.names[seat] for seat in seats)
    rules = game.preset if game.options == "as published" else f"{game.preset}+"
    return when, ", ".join(game.players), rivals, rules, result(game)


def _state(game: GameSummary) -> str:
    seat, outcome = game.seats[0], game.outcomes[0]
    score = f"{game.squares[seat]}-{max(n for s, n in enumerate(game.squares) if s != seat)}"
    if Outcome.PLAYING in game.outcomes:
        return f"round {game.round}, {score}"
    if len(game.seats) > 1 and game.winners and set(game.outcomes) != {Outcome.DRAWN}:
        winners = words.listed(game.names[winner] for winner in game.winners)
        return f"{winners} {'won' if len(game.winners) == 1 else 'drew'}"
    if len(set(game.outcomes)) > 1:  # all at this keyboard are out, and not all conceded
        outcome = Outcome.LOST
    return outcome if outcome in GIVEN_UP else f"{outcome} {score}"


def result(game: GameSummary) -> str:
    marks = {"desync": game.desynced, "copy": game.copy_of, "undo": game.take_backs}
    return " ".join([_state(game), *(f"({mark})" for mark, applies in marks.items() if applies)])


def line(game: GameSummary) -> str:
    when, players, rivals, _, outcome = columns(game)
    if not game.seats:
        return f"{game.game}  {when}  {outcome}. {game.trouble}".strip()
    rules = game.preset if game.options == "as published" else f"{game.preset}, {game.options}"
    against = f" against {rivals}" if rivals else ""
    return f"{game.game}  {when}  {players}{against}; {rules}: {outcome}"


def counted_as(game: GameSummary, outcome: str) -> str | None:
    """Bots always agree to stop, so a game that was called against them proves nothing."""
    if game.take_backs or game.originals or outcome in (Outcome.PLAYING, Outcome.LEFT):
        return None
    if outcome == Outcome.CONCEDED:
        return Outcome.LOST
    return None if game.ending == Ending.CALLED and any(game.bots) else outcome


def record(games: Iterable[GameSummary], player: str) -> str:
    """Each game counts once against each bot level and each friend in it."""
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for seat, ended in zip(game.seats, game.outcomes, strict=True):
            if not (same_name(game.names[seat], player) and (outcome := counted_as(game, ended))):
                continue
            others = (n for n in range(len(game.names)) if n != seat)
            for rival in {
                f"{game.bots[n]} bots" if game.bots[n] else game.names[n] for n in others
            }:
                tally[rival][outcome] += 1
    parts = []
    for rival, times in sorted(tally.items(), key=lambda pair: (-pair[1].total(), pair[0])):
        drawn = f", drawn {times['drawn']}" if times["drawn"] else ""
        parts.append(f"against {rival}, won {times['won']}, lost {times['lost']}{drawn}")
    return f"{player}: {'; '.join(parts) or 'no finished game counts yet'}."


def _seeds_held(originals: Sequence[str]) -> str:
    named = [f"game {game}" for game in originals if typed_game_id(game)]
    if unnamed := len(originals) - len(named):
        named.append(words.count(unnamed, "earlier game"))
    if len(originals) > 1:
        return f"It holds the seeds of {words.listed(named)}, and so gives those games away."
    return f"It holds the seed of {''.join(named)}, and so gives that game away."


def export_warnings(game: GameSummary) -> list[str]:
    warnings = {
        "It may still be going on, and a program could read every hand from it.": (
            not game.hands_open
        ),
        _seeds_held(game.originals): game.originals,
        "Whoever has it can guess at the table's password.": game.locked,
    }
    return [warning for warning, applies in warnings.items() if applies]
