"""`anthill club`, and the commands with which its operator manages the members."""

import sys

from net.club import Club, Ladder, announce_members_changed, existing_club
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
                    _list_members(club, args.json)
                case "code":
                    _renew_code(club, args.member)
                case "remove":
                    _remove_member(club, args.member, ask=not args.yes)
    except RefusedError as refusal:
        raise CommandError(f"{refusal} `anthill club members` lists them.") from None


def _check_usage(args: Arguments) -> None:
    takes_name = args.action in ("code", "remove")
    if takes_name and not args.member:
        args.usage_error(f"{args.action} takes a name")
    if args.member and not takes_name:
        args.usage_error(f"{args.action} takes no name")
    if args.action and (args.password or args.open_to_all or args.ssh is not None):
        args.usage_error(
            f"--ssh, --open and --password are for opening the club, and not for {args.action}"
        )
    if args.json and args.member:
        args.usage_error(f"--json is not for {args.action}")


def _list_members(club: Club, as_json: bool) -> None:
    for number in club.damaged_members():
        print_error(
            f"Member {number} is not listed, because their entry is damaged. "
            "`anthill club code NAME` mends it."
        )
    rows = Ladder(club).standings()
    for row in rows:
        if as_json:
            emit(
                "member",
                name=row.name,
                games=row.games,
                wins=row.wins,
                rating=row.rating,
                place=row.place,
                provisional=row.provisional,
            )
        else:
            say(text.describe_standing(row))
    if not rows and not as_json:
        say("The club has no members yet.")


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
