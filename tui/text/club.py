"""Text for a club: its hall (the members' first screen), its tables and its ladder of ratings."""

from net.club import ClubTable, GameState, Ladder, LadderRow, Member, MyGame, describe_duration
from net.session import GameStatus, Wait
from tui.text import status, words

NO_TABLES = "None just now. Host opens one."
WHAT_IS_RATED = "Games between members count, under a preset's own rules."
PROVISIONAL = "provisional"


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
    if my_game is None:
        return f"{waiting}."
    return f"{waiting} ({time_left(my_game)}). You can leave: the hall says when it is your move."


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


def describe_rivalry(ladder: Ladder, one: LadderRow, other: LadderRow) -> str:
    """Say how often each of two members has finished ahead of the other."""
    ahead, behind = ladder.head_to_head(one.number, other.number)
    if not (ahead or behind):
        return f"Neither {one.name} nor {other.name} has finished ahead of the other yet."
    return (
        f"{one.name} has finished ahead of {other.name} {words.count(ahead, 'time')}, "
        f"and behind {words.count(behind, 'time')}."
    )
