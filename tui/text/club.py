"""A club's hall and ladder, in words."""

from net.club import ClubTable, Ladder, Member, Standing, Unfinished
from tui.text import words

NO_TABLES = "None just now. Host opens one."
NOT_RATED = "A finished game between two members or more counts here."


def your_code(member: Member) -> str:
    return f"Your code is {member.code}. It lets {member.name} in from another machine."


def unfinished(game: Unfinished, is_attended: bool) -> tuple[str, str]:
    rivals = words.listed(game.rivals)
    if game.ended:
        return "Ended", f"your game with {rivals}"
    if game.awaited:
        return "Resume", f"with {rivals}{', here now' if is_attended else ': not your move'}"
    return "Your move", f"against {rivals}"


def table(it: ClubTable, is_ours: bool) -> tuple[str, str]:
    state = f"round {it.round}" if it.round else f"{len(it.names)} of {it.size}"
    word = "Resume" if is_ours else "Join" if it.is_open else "Watch"
    return word, f"{', '.join(it.names)}: {it.preset}, {state}{', locked' if it.locked else ''}"


def standing(place: int, row: Standing) -> str:
    if row.rating is None:
        return f"{row.name}: no game yet"
    record = f"{words.count(row.wins, 'win')} in {words.count(row.games, 'game')}"
    return f"{place}. {row.name}: {row.rating:.1f}, with {record}"


def rivalry(ladder: Ladder, one: Standing, other: Standing) -> str:
    ahead, behind = ladder.between(one.number, other.number)
    if not (ahead or behind):
        return f"Neither {one.name} nor {other.name} has finished ahead of the other yet."
    return (
        f"{one.name} has finished ahead of {other.name} {words.count(ahead, 'time')}, "
        f"and behind {words.count(behind, 'time')}."
    )
