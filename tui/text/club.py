"""Text for a club: its hall (the members' first screen), its tables and its ladder of ratings."""

import time

from net.club import (
    ClubTable,
    GameState,
    HallLine,
    Ladder,
    LadderRow,
    ListedGame,
    Member,
    MonthRow,
    MyChallenge,
    MyGame,
    describe_duration,
)
from net.session import GameStatus, Wait
from tui.text import status, words

NO_GAMES = "None yet. Challenge a member, or Host a table for those who are here."
WHAT_IS_RATED = "Games between members count, under a preset's own rules."
PROVISIONAL = "provisional"
_SECONDS_PER_DAY = 24 * 3600


def describe_code(member: Member) -> str:
    """Tell a member the code with which they can sign in from another machine."""
    return f"Your code is {member.code}. It lets {member.name} in from another machine."


def time_left(game: MyGame) -> str:
    """Say how long the member whose move it is has until their deadline: "3 days left"."""
    if not game.minutes_left:
        return "time is up"
    return f"{describe_duration(game.minutes_left * 60)} left"


def describe_game(game: MyGame) -> tuple[str, str, str]:
    """Return the label, the detail and the time left, for a game's line in the hall."""
    rivals = words.listed(game.rivals)
    match game.state:
        case GameState.ENDED:
            return "Ended", f"your game with {rivals}", ""
        case GameState.YOUR_MOVE:
            return "Your move", f"against {rivals}", time_left(game)
        case GameState.CLAIMABLE:
            return "Claim", f"{game.awaited}'s move", time_left(game)
        case GameState.WAITING if game.awaited:
            return "Resume", f"{game.awaited}'s move", time_left(game)
        case GameState.WAITING:
            return "Resume", f"with {rivals}", ""


def describe_unread(game: MyGame) -> str:
    """Say how much chat waits at a game's table, or return "" if none does."""
    return words.count(game.unread_lines, "message") if game.unread_lines else ""


def describe_terms(preset: str, days_per_move: int) -> str:
    """Describe a slow game: "blitz, 3 days a move"."""
    return f"{preset}, {words.count(days_per_move, 'day')} a move"


def describe_challenge(challenge: MyChallenge) -> tuple[str, str]:
    """Return the label and the detail for a challenge's line in the hall."""
    kind = "rematch" if challenge.rematch_of else "challenge"
    if challenge.needs_my_answer:
        return "Answer", f"{challenge.challenger}'s {kind}"
    return "Pending", f"{kind} to {words.listed(challenge.unanswered)}"


def explain_challenge(challenge: MyChallenge) -> str:
    """Describe a challenge in full."""
    terms = describe_terms(challenge.preset, challenge.days_per_move)
    expiry = f"It lapses in {describe_duration(challenge.minutes_left * 60)}."
    if not challenge.needs_my_answer:
        rivals = words.listed(challenge.rivals)
        awaited = words.listed(challenge.unanswered)
        return f"Your game with {rivals} ({terms}) starts once accepted by {awaited}. {expiry}"
    invited = words.listed(["you", *challenge.rivals[1:]])
    game = "a rematch" if challenge.rematch_of else "a game"
    return f"{challenge.challenger} challenges {invited} to {game}: {terms}. {expiry}"


def describe_start(game: MyGame) -> str:
    """Say that a challenge's game has begun, and who moves first."""
    mover = "You move" if game.state is GameState.YOUR_MOVE else f"{game.awaited} moves"
    return f"Your game with {words.listed(game.rivals)} has begun. {mover} first."


def describe_listed_game(game: ListedGame) -> str:
    """Describe a game in progress, as "ann, bob: blitz, round 3", or a result: "ann beat bob"."""
    if game.places is None:
        return f"{', '.join(game.names)}: round {game.round}, {game.preset}"
    if not game.places:
        return f"{', '.join(game.names)}: no result"
    seats = sorted(range(len(game.names)), key=game.places.__getitem__)
    winners = [game.names[seat] for seat in seats if game.places[seat] == 0]
    losers = [game.names[seat] for seat in seats if game.places[seat] > 0]
    if len(winners) > 1:
        return f"{words.listed(winners)} drew"
    return f"{winners[0]} beat {words.listed(losers)}"


def when_said(line: HallLine) -> str:
    """Return the time of a line of the hall's chat, or its date if it is a day old or more."""
    is_recent = time.time() - line.said_at < _SECONDS_PER_DAY
    return time.strftime("%H:%M" if is_recent else "%d %b", time.localtime(line.said_at))


def speaker_of(line: HallLine) -> str:
    """Return what stands before a line of the hall's chat."""
    return f"{line.name}:" if line.name else "(for you)"


def describe_club_wait(game: GameStatus, my_game: MyGame | None) -> str:
    """Say what a club's game is waiting for.

    This replaces the texts of `status.describe_wait` that suggest a command, because a member has
    no command line. To *claim* is to have the club concede for a rival who has missed their
    deadline.
    """
    if my_game and my_game.state is GameState.CLAIMABLE:
        return f"{my_game.awaited}'s time is up, so you can claim."
    if game.last_move_played:
        return "The last move is played. The club is entering the result."
    if game.wait is Wait.CATCHING_UP:
        return "Catching up with the others."
    if not game.missing or (game.votes and game.wait is Wait.ABSENT_PLAYER):
        return status.describe_wait(game)
    waiting = f"Waiting for {words.listed(game.missing)} to come back"
    if my_game is None or my_game.awaited not in game.missing:
        return f"{waiting}."
    return f"{waiting} ({time_left(my_game)}). You can leave, and will be told of your move."


def describe_table(table: ClubTable) -> str:
    """Describe a table in the hall: "ann, bob: fair, 2 of 4, locked"."""
    details = [table.preset]
    if table.round:
        details.append(f"round {table.round}")
    else:
        details.append(f"{len(table.names) - len(table.kept_for)} of {table.size}")
    if table.locked:
        details.append("locked")
    return f"{', '.join(table.names)}: {', '.join(details)}"


def describe_standing(row: LadderRow) -> str:
    """Put one member's line of the ladder in a sentence."""
    if row.rating is None:
        return f"{row.name}: no rated game yet"
    record = f"{words.count(row.wins, 'win')} in {words.count(row.games, 'game')}"
    line = f"{row.place}. {row.name}: {row.rating:.1f}, with {record}"
    if row.provisional:
        return f"{line} ({PROVISIONAL})"
    return line


def describe_month(row: MonthRow) -> str:
    """Put one member's line of a month's table in a sentence."""
    if row.place is None:
        return f"{row.member.name}: no rated game"
    record = f"{words.count(row.wins, 'win')} in {words.count(row.games, 'game')}"
    return f"{row.place}. {row.member.name}: {record}"


def describe_rivalry(ladder: Ladder, one: LadderRow, other: LadderRow) -> str:
    """Say how often each of two members has finished ahead of the other."""
    ahead, behind = ladder.head_to_head(one.number, other.number)
    if not (ahead or behind):
        return f"Neither {one.name} nor {other.name} has finished ahead of the other yet."
    return (
        f"{one.name} has finished ahead of {other.name} {words.count(ahead, 'time')}, "
        f"and behind {words.count(behind, 'time')}."
    )
