"""`anthill club`, and its operator's commands."""

import sys

from net.club import Club, Ladder
from net.errors import RefusedError, StorageError
from net.session import Home
from net.text import tidy_name
from tui.cli.arguments import Arguments
from tui.cli.club_server import open_club
from tui.console.output import complain, emit, say
from tui.errors import CommandError
from tui.text import club as text


def run(args: Arguments) -> None:
    _check_usage(args)
    club = Club(Home().data / "club")
    try:
        if args.action is None:
            open_club(args, club)
        elif not club.folder.is_dir():
            raise CommandError(f"There is no club in {club.folder}. `anthill club` opens one.")
        elif args.action == "members":
            _list(club, args.json)
        elif args.action == "code":
            member = club.renew(args.member)
            say(f"{member.name}'s keys are forgotten, and their code is now {member.code}")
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
    ladder = Ladder(club)
    list(ladder.catch_up())
    for damaged in (each for each in club.members() if isinstance(each, StorageError)):
        complain(f"{damaged} `anthill club code NAME` writes it afresh.")
    rows = ladder.standings()
    for place, row in enumerate(rows, 1):
        if as_json:
            emit("member", name=row.name, games=row.games, wins=row.wins, rating=row.rating)
        else:
            say(text.standing(place, row))
    if not (rows or as_json):
        say("The club has no members yet.")


def _remove(club: Club, name: str, confirmed: bool) -> None:
    club.check_member(name)
    if not confirmed:
        say(f"Remove {tidy_name(name)}? They lose their name and their games. Type yes.")
        if (answer := sys.stdin.readline()) == "":
            raise CommandError("Nothing was done: nobody answered. Add --yes.")
        confirmed = answer.strip().lower() in ("y", "yes")
    if confirmed:
        club.remove(name)
    say(f"{tidy_name(name)} {'is removed' if confirmed else 'stays'}.")
