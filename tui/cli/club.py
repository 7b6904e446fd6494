"""`anthill club`, and its operator's commands."""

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
    _check_usage(args)
    folder = Home().data / "club"
    if args.action is None:
        open_club(args, folder)
        return
    if not folder.is_dir():
        raise CommandError(f"There is no club in {folder}. `anthill club` opens one.")
    try:
        with existing_club(folder) as club:
            if args.action == "members":
                _list(club, args.json)
            elif args.action == "code":
                _renew(club, args.member)
            else:
                _remove(club, args.member, args.yes)
    except RefusedError as refusal:
        raise CommandError(f"{refusal} `anthill club members` lists them.") from None


def _check_usage(args: Arguments) -> None:
    if (args.action in ("code", "remove")) != bool(args.member):
        args.usage_error(f"{args.action} takes {'no name' if args.member else 'a name'}")
    if args.action and (args.password or args.open_to_all or args.ssh is not None):
        args.usage_error(
            f"--ssh, --open and --password are for opening the club, and not for {args.action}"
        )
    if args.json and args.member:
        args.usage_error(f"--json is not for {args.action}")


def _list(club: Club, as_json: bool) -> None:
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
            say(text.standing(row))
    if not (rows or as_json):
        say("The club has no members yet.")


def _renew(club: Club, name: str) -> None:
    member = club.renew(name)
    announce_members_changed(club)
    say(f"{member.name}'s keys are forgotten, and their code is now {member.code}")


def _remove(club: Club, name: str, confirmed: bool) -> None:
    club.check_member(name)
    if not confirmed:
        say(f"Remove {clean_name(name)}? They lose their name and their games. Type yes.")
        answer = sys.stdin.readline()
        if not answer:
            raise CommandError("Nothing was done: nobody answered. Add --yes.")
        confirmed = answer.strip().lower() in ("y", "yes")
    if not confirmed:
        say(f"{clean_name(name)} stays.")
        return
    club.remove(name)
    announce_members_changed(club)
    say(f"{clean_name(name)} is removed.")
