"""A club's ladder, its ranking of members, in plain mode."""

from net.club import Ladder, LadderRow, Member, Month
from net.text import is_same_name
from tui.flows.frontend import Frontend
from tui.plain.console import Say
from tui.text import club as text

_MAX_LEADERS_SHOWN = 10  # how many of the top members are listed when the ladder opens
_QUESTION = "Type a name, two with a comma, all, month, or month 2027-01. Enter goes back."


async def show_ladder(frontend: Frontend, ladder: Ladder, me: Member, say: Say) -> None:
    """Print the top of the ladder, and then look members and months up.

    It ends with CancelledByPlayerError, when the member enters an empty line.
    """
    rows = ladder.standings()
    own_rows = [row for row in rows if row.number == me.number]
    leaders = [row for row in rows[:_MAX_LEADERS_SHOWN] if row.games]
    lines = [text.describe_standing(row) for row in rows if row in leaders or row in own_rows]
    say("\n".join([f"The ladder. {text.WHAT_IS_RATED}", *lines]))
    while True:
        typed = await frontend.text(_QUESTION)
        first_word, _, rest = typed.strip().lower().partition(" ")
        names = typed.split(",")
        found: list[LadderRow] = []
        for name in names:
            found += [row for row in rows if is_same_name(row.name, name)]
        all_found = len(found) == len(names)
        if first_word == "month" and not (rest and all_found):
            say(_describe_month(ladder, rest))
        elif all_found and len(names) == 2:
            say(_compare(ladder, found[0], found[1]))
        elif all_found and len(names) == 1:
            asker = own_rows[0] if own_rows else found[0]
            say(_compare(ladder, asker, found[0]))
        elif typed.strip() == "all":
            say("\n".join(text.describe_standing(row) for row in rows))
        else:
            say("No member has that name.")


def _describe_month(ladder: Ladder, typed: str) -> str:
    """Return the table of the month that was typed, or else of this one."""
    try:
        month = Month.parse(typed) if typed else Month.current()
    except ValueError as error:
        return f"{error}."
    lines = [text.describe_month(row) for row in ladder.month_table(month) if row.games]
    if not lines:
        return f"No rated game ended in {month}."
    return "\n".join([f"{month}, by wins:", *lines])


def _compare(ladder: Ladder, member: LadderRow, rival: LadderRow) -> str:
    """Describe the rival's standing, and how the member has fared against them."""
    if member == rival:
        return text.describe_standing(rival)
    return f"{text.describe_standing(rival)}. {text.describe_rivalry(ladder, member, rival)}"
