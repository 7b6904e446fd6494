"""A club's hall and ladder, in words."""

from net.club import ClubTable, Ladder, Member, Standing, Unfinished
from net.session import GuestAccess
from tui.text import words

NO_TABLES = "None just now. Host opens one."
NOT_RATED = "A finished game between two members or more counts here."


def opened(address: str, access: GuestAccess, has_password: bool) -> str:
    joining = (
        "Signing up takes the password." if has_password else "Anyone who can reach it may join."
    )
    return (
        "The club is open. Members type this, each with a name of their own:\n\n"
        f"    ssh -p {access.port} NAME@{address}\n\n"
        f"The first time, ssh asks them to trust this key:\n\n    {access.fingerprint}\n\n{joining}"
    )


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
