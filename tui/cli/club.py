"""`anthill club`, and the commands with which its operator manages the members."""

import sys
from datetime import UTC, datetime

from net.club import Club, Ladder, LadderRow, Month
from net.club.service import announce_members_changed, existing_club
from net.errors import RefusedError
from net.session import Home
from net.text import clean_name
from tui.cli.arguments import Arguments
from tui.cli.club_server import open_club
from tui.console.output import emit, print_error, say
from tui.errors import CommandError
from tui.text import club as text


def run(args: Arguments) -> None:
    """Open the club, or carry out one of its operator's actions."""
    _check_usage(args)
    month = _chosen_month(args)
    folder = Home().data / "club"
    if args.action is None:
        open_club(args, folder)
        return
    if not folder.is_dir():
        raise CommandError(f"There is no club in {folder}. `anthill club` opens one.")
    try:
        with existing_club(folder) as club:
            match args.action:
                case "members":
                    _list_members(club, month, args.json)
                case "code":
                    _renew_code(club, args.member)
                case "rename":
                    _rename_member(club, args.member, args.new_name)
                case "remove":
                    _remove_member(club, args.member, ask=not args.yes)
    except RefusedError as refusal:
        raise CommandError(f"{refusal} `anthill club members` lists the members.") from None


def _check_usage(args: Arguments) -> None:
    takes_name = args.action in ("code", "rename", "remove")
    if args.action == "rename" and not args.new_name:
        args.usage_error("rename takes the old name and the new one")
    if takes_name and not args.member:
        args.usage_error(f"{args.action} takes a name")
    if args.member and not takes_name:
        args.usage_error(f"{args.action} takes no name")
    if args.new_name and args.action != "rename":
        args.usage_error(f"{args.action} takes one name; put a name with spaces in quotes")
    has_opening_flag = args.password or args.open_to_all or args.notify or args.ssh is not None
    if args.action and has_opening_flag:
        args.usage_error(
            "--ssh, --open, --password and --notify are for opening the club, "
            f"and not for {args.action}"
        )
    if args.json and args.member:
        args.usage_error(f"--json cannot be used with {args.action}")
    if args.month is not None and args.action != "members":
        args.usage_error("--month is for `anthill club members`")


def _chosen_month(args: Arguments) -> Month | None:
    if args.month is None:
        return None
    try:
        return Month.parse(args.month)
    except ValueError as error:
        args.usage_error(f"argument --month: {error}")


def _list_members(club: Club, month: Month | None, as_json: bool) -> None:
    for number in club.damaged_members():
        print_error(
            f"Member {number} is not listed, because their entry is damaged. "
            "`anthill club code NAME` repairs it."
        )
    ladder = Ladder(club)
    standings = ladder.standings()
    if not standings and not as_json:
        say("The club has no members yet.")
    elif month:
        for row in ladder.month_table(month):
            if as_json:
                _emit_member(club, row.member, row.games, row.wins)
            else:
                say(text.describe_month(row))
    else:
        for member in standings:
            if as_json:
                _emit_member(club, member, member.games, member.wins)
            else:
                say(f"{text.describe_standing(member)}; {_describe_last_seen(club, member)}")


def _emit_member(club: Club, member: LadderRow, games: int, wins: int) -> None:
    seen_at = club.last_seen(member.number)
    last_seen = None
    if seen_at is not None:
        last_seen = datetime.fromtimestamp(seen_at, UTC).isoformat(timespec="seconds")
    emit(
        "member",
        name=member.name,
        games=games,
        wins=wins,
        rating=member.rating,
        place=member.place,
        provisional=member.provisional,
        last_seen=last_seen,
    )


def _describe_last_seen(club: Club, member: LadderRow) -> str:
    seen_at = club.last_seen(member.number)
    if seen_at is None:
        return "never seen"
    moment = datetime.fromtimestamp(seen_at).astimezone()
    return f"last seen {moment:%Y-%m-%d %H:%M}"


def _rename_member(club: Club, old_name: str, new_name: str) -> None:
    name = club.rename(old_name, new_name)
    announce_members_changed(club)
    say(f"{clean_name(old_name)} is now {name}, with the same keys, code, games and rating.")


def _renew_code(club: Club, name: str) -> None:
    member = club.renew(name)
    announce_members_changed(club)
    say(f"{member.name}'s keys are forgotten, and their code is now {member.code}")


def _remove_member(club: Club, name: str, ask: bool) -> None:
    club.check_member(name)
    if ask and not _confirm_removal(name):
        say(f"{clean_name(name)} stays.")
        return
    club.remove(name)
    announce_members_changed(club)
    say(f"{clean_name(name)} is removed.")


def _confirm_removal(name: str) -> bool:
    say(f"Remove {clean_name(name)}? They lose their name and their games. Type yes.")
    answer = sys.stdin.readline()
    if not answer:
        raise CommandError("Nothing was done: nobody answered. Add --yes.")
    return answer.strip().lower() in ("y", "yes")
