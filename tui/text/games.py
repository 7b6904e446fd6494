"""Saved games, in words."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from anthill.events import Ending
from net.session import Summary
from net.text import same_name

NO_GAMES = "There is no saved game yet."
HEADINGS = ("When", "Player", "Against", "Rules", "Result")


def columns(game: Summary) -> tuple[str, str, str, str, str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.played / 1e9)) if game.played else ""
    if not game.seats:
        return when, "", f"game {game.game}", "", "damaged" if game.trouble else "..."
    seats = (seat for seat in range(len(game.names)) if seat not in game.seats)
    rivals = ", ".join(game.bots[seat] or game.names[seat] for seat in seats)
    rules = game.preset if game.options == "as published" else f"{game.preset}+"
    return when, ", ".join(game.players), rivals, rules, result(game)


def result(game: Summary) -> str:
    seat = game.seats[0]
    score = f"{game.squares[seat]}-{max(n for s, n in enumerate(game.squares) if s != seat)}"
    if game.winners is None:
        state = f"round {game.round}, {score}"
    elif len(game.winners) > 1:
        state = f"drawn {score}"
    elif len(game.seats) > 1:
        state = f"{game.names[game.winners[0]]} won"
    else:
        state = f"{'won' if seat in game.winners else 'lost'} {score}"
    marks = {"desync": game.desynced, "copy": game.copy_of, "undo": game.take_backs}
    return " ".join([state, *(f"({mark})" for mark, applies in marks.items() if applies)])


def line(game: Summary) -> str:
    when, players, rivals, _, outcome = columns(game)
    if not game.seats:
        return f"{game.game}  {when}  {outcome}. {game.trouble}".strip()
    rules = game.preset if game.options == "as published" else f"{game.preset}, {game.options}"
    against = f" against {rivals}" if rivals else ""
    return f"{game.game}  {when}  {players}{against}; {rules}: {outcome}"


def counts(game: Summary) -> bool:
    """Bots always agree to stop, so a game that was called against them proves nothing."""
    called_on_bots = game.ending == Ending.CALLED and any(game.bots)
    return game.winners is not None and not (game.take_backs or game.copy_of or called_on_bots)


def record(games: Iterable[Summary], player: str) -> str:
    """Each game counts once against each bot level and each friend in it."""
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for game in filter(counts, games):
        for seat in (seat for seat in game.seats if same_name(game.names[seat], player)):
            winners = game.winners or ()
            outcome = "lost" if seat not in winners else "won" if len(winners) == 1 else "drawn"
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


def export_warnings(game: Summary) -> list[str]:
    warnings = {
        "It is unfinished, so it gives away every hand and the coming rolls.": game.winners is None,
        f"It holds the seed of game {game.copy_of}, and so gives that game away.": game.copy_of,
        "Whoever has it can guess at the table's password.": game.locked,
    }
    return [warning for warning, applies in warnings.items() if applies]
