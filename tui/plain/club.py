"""A club's hall (its main menu) and ladder (its ranking of members) in plain mode."""

import asyncio
from collections.abc import Sequence

from net.club import Ladder, LadderRow, Member
from net.text import is_same_name
from tui.errors import CancelledByPlayerError
from tui.flows.club.hall_model import HallChoice, HallEntry, HallModel
from tui.flows.frontend import Frontend
from tui.flows.menu_choice import MenuChoice
from tui.plain.console import Say
from tui.text import club as text
from tui.text import words

_MAX_LEADERS_SHOWN = 10  # how many of the top members are listed when the ladder opens


def _entries(hall: HallModel) -> list[HallEntry]:
    return [*hall.entries, *hall.tables.values()]


def _visitor_names(hall: HallModel) -> set[str]:
    return {visitor.name for visitor in hall.visitors}


def _label(entry: HallEntry) -> str:
    details = [detail for detail in (entry.detail, entry.time_left) if detail]
    return f"{entry.label:<9} {', '.join(details)}".strip()


def _without_details(entries: Sequence[HallEntry]) -> list[object]:
    """Reduce entries to the choices that they offer, without details such as a game's round."""
    return [(entry.label, entry.identity) for entry in entries]


async def choose_in_hall(frontend: Frontend, hall: HallModel, say: Say) -> HallChoice:
    """List the hall's entries, and return the one that the member picks.

    Meanwhile, each arrival and departure gets a line. The list is printed again only if its choices
    change, and never for a script, which may have typed a number from the old list already.
    """
    present = _visitor_names(hall)

    def announce_changes() -> None:
        nonlocal present
        were_present = present
        present = _visitor_names(hall)
        for name in sorted(were_present ^ present):
            verb = "come" if name in present else "gone"
            say(f"{name} has {verb}.")
        choices_changed = _without_details(_entries(hall)) != _without_details(entries)
        if choices_changed and not frontend.audience.types_ahead:
            choosing.cancel()  # the loop below then asks again

    hall.listeners.append(announce_changes)
    try:
        while True:
            entries = _entries(hall)
            labels = [_label(entry) for entry in entries]
            visitors = [f"{visitor.name} ({visitor.doing})" for visitor in hall.visitors]
            question = f"The hall. Here: {words.listed(visitors)}."
            choosing = asyncio.create_task(frontend.choose(question, labels))
            await asyncio.wait([choosing])
            if not choosing.cancelled():
                return entries[choosing.result()].choice
    except CancelledByPlayerError:
        return MenuChoice.QUIT
    finally:
        choosing.cancel()
        hall.listeners.remove(announce_changes)


async def show_ladder(frontend: Frontend, ladder: Ladder, me: Member, say: Say) -> None:
    """Print the top of the ladder, and then look members up.

    It ends with CancelledByPlayerError, when the member enters an empty line.
    """
    rows = ladder.standings()
    own_rows = [row for row in rows if row.number == me.number]
    leaders = [row for row in rows[:_MAX_LEADERS_SHOWN] if row.games]
    lines = [text.describe_standing(row) for row in rows if row in leaders or row in own_rows]
    say("\n".join([f"The ladder. {text.WHAT_IS_RATED}", *lines]))
    while True:
        typed = await frontend.text("Type a name, two with a comma, or all. Enter goes back.")
        names = typed.split(",")
        found: list[LadderRow] = []
        for name in names:
            found += [row for row in rows if is_same_name(row.name, name)]
        all_found = len(found) == len(names)
        if all_found and len(names) == 2:
            say(_compare(ladder, found[0], found[1]))
        elif all_found and len(names) == 1:
            asker = own_rows[0] if own_rows else found[0]
            say(_compare(ladder, asker, found[0]))
        elif typed.strip() == "all":
            say("\n".join(text.describe_standing(row) for row in rows))
        else:
            say("No member has that name.")


def _compare(ladder: Ladder, member: LadderRow, rival: LadderRow) -> str:
    """Describe the rival's standing, and how the member has fared against them."""
    if member == rival:
        return text.describe_standing(rival)
    return f"{text.describe_standing(rival)}. {text.describe_rivalry(ladder, member, rival)}"
