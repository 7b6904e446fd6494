"""Finding a table to join, or a saved seat to resume, asking the player where it is unclear.

A *saved seat* is one player's folder for one game, which holds their key and the game's moves. It
is described by a `GameSummary`. Friends who share an account can have several in one game.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from net.errors import (
    GAME_STARTED,
    TABLE_FULL,
    AnthillError,
    NoPasswordError,
    PasswordError,
    TableError,
)
from net.session import (
    Address,
    Browser,
    GameSummary,
    Home,
    Launcher,
    Listing,
    Table,
    ask_table,
    parse_address,
    parse_game_id,
)
from net.storage.files import expand_user_path, is_file
from net.text import is_same_name
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.frontend import TableFrontend, choose_value
from tui.text import words
from tui.text.lobby import NO_TABLES, describe_table

_LOCKED = "This table has a password."
_MAX_PASSWORD_TRIES = 3
_NANOSECONDS_PER_SECOND = 1e9
# How long to wait for a game id to be announced on the network.
_BROWSE_SECONDS = 3
# How long to wait for an answer when an id that was not announced is tried as a host name.
_HOST_NAME_SECONDS = 2


@contextmanager
def _if_unanswered(error: AnthillError) -> Iterator[None]:
    """Raise `error` if the input ends at a question.

    Elsewhere the end of input means leaving on purpose. Here that would report success to a script
    that never reached its table.
    """
    try:
        yield
    except EOFError:
        raise error from None


# ---- Joining


async def join(
    frontend: TableFrontend, launcher: Launcher, target: str | None, watch: bool, name: str | None
) -> Table:
    """Join the table at `target`, which is a game id or an address. With None, the player picks.

    `name` says which seat to resume, if this account already has several in that game.
    """
    try:
        listing = await _find_listing(frontend, target, launcher.lan.bind)
    except TableError:
        game_id = parse_game_id(target)
        if watch or not game_id or not launcher.home.seats(game_id):
            raise
        # No table was found, but this account has a seat in the game, so it can reopen the game.
        return await resume(frontend, launcher, game_id, name)
    return await join_listing(frontend, launcher, listing, watch, name)


async def join_listing(
    frontend: TableFrontend, launcher: Launcher, listing: Listing, watch: bool, name: str | None
) -> Table:
    """Join a table that has been found: in a saved seat, in a new seat, or else as a watcher."""
    info = listing.info
    if info.started and not watch:
        saved_seats = launcher.home.seats(info.game)
        if saved_seats:
            seat = await _pick_seat(frontend, saved_seats, name)
            return await take_seat(frontend, launcher, seat, listing.address)
    if info.taken >= info.seats and not watch:
        await _offer_to_watch(frontend, GAME_STARTED if info.started else TABLE_FULL)
        watch = True
    if info.password and not launcher.password:
        await _ask_password(frontend, launcher, _LOCKED)
    table = await launcher.join(listing, watch)
    return await enter(frontend, launcher, table)


async def enter(frontend: TableFrontend, launcher: Launcher, table: Table) -> Table:
    """Wait for the host to admit the player. After a password error, ask and connect again."""
    tries_left = _MAX_PASSWORD_TRIES
    while True:
        tries_left -= 1
        try:
            await table.until(partial(_is_admitted, table))
            return table
        except BaseException as error:
            await table.close()
            if isinstance(error, NoPasswordError) and frontend.audience.confirms and tries_left:
                await _offer_to_drop_password(frontend, launcher, str(error))
            elif isinstance(error, PasswordError) and frontend.audience.can_answer and tries_left:
                reason = str(error) if launcher.password else _LOCKED
                await _ask_password(frontend, launcher, reason)
            elif isinstance(error, TableError) and str(error) in (TABLE_FULL, GAME_STARTED):
                raise _no_seat_error(frontend, str(error)) from None
            else:
                raise
            table = await launcher.dial_again(table)


async def _find_listing(frontend: TableFrontend, target: str | None, bind: str | None) -> Listing:
    if target is None:
        return await frontend.browse(bind)
    game_id = parse_game_id(target)
    if not game_id:
        return await ask_table(parse_address(target), bind)

    async with Browser(bind) as browser:
        await browser.until(lambda: _listing_of(game_id, browser), _BROWSE_SECONDS)
        listing = _listing_of(game_id, browser)
        if listing:
            return listing
        if browser.other_version:
            raise browser.other_version
        other_tables = [describe_table(other) for other in browser.tables]

    # What looks like a game id can be a host's name too.
    try:
        return await ask_table(parse_address(target), bind, _HOST_NAME_SECONDS)
    except TableError:
        instead = NO_TABLES
        if other_tables:
            instead = "\n  ".join(["These tables are open:", *other_tables])
        raise TableError(f"Found no game or host called {game_id}. {instead}") from None


def _listing_of(game_id: str, browser: Browser) -> Listing | None:
    for listing in browser.tables:
        if listing.info.game == game_id:
            return listing
    return None


def _is_admitted(table: Table) -> bool:
    """Whether the host has admitted the player. It sends the rules only once it has."""
    lobby = table.status.lobby
    return lobby is None or lobby.rules is not None


async def _offer_to_watch(frontend: TableFrontend, refusal: str) -> None:
    """Return if the player would like to watch a table that has no seat for them, or else raise."""
    error = _no_seat_error(frontend, refusal)
    if not frontend.audience.can_answer:
        raise error
    with _if_unanswered(error):
        wants_to_watch = await choose_value(frontend, refusal, {True: "Watch it", False: "Leave"})
    if not wants_to_watch:
        raise CancelledByPlayerError


def _no_seat_error(frontend: TableFrontend, refusal: str) -> TableError:
    """Return an error that gives the table's refusal, and tells the player how to watch instead."""
    if frontend.permissions.club:
        return TableError(f"{refusal} You can watch it from the hall.")
    return TableError(f"{refusal} Add --watch to watch.")


async def _ask_password(frontend: TableFrontend, launcher: Launcher, reason: str) -> None:
    error = PasswordError(f"{reason} Add --password, or set ANTHILL_PASSWORD.")
    if not frontend.audience.can_answer:
        raise error
    with _if_unanswered(error):
        launcher.password = await frontend.text(f"{reason} Password:", secret=True)


async def _offer_to_drop_password(
    frontend: TableFrontend, launcher: Launcher, warning: str
) -> None:
    """Ask whether to join a table that has no password, although the player gave one."""
    if not await choose_value(frontend, warning, {False: "Leave", True: "Join it anyway"}):
        raise CancelledByPlayerError from None
    launcher.password = ""


# ---- Resuming


async def resume(
    frontend: TableFrontend, launcher: Launcher, target: str | None, name: str | None
) -> Table:
    """Resume a saved seat. `target` is a game id, a record's path, or None for any game."""
    game_id = parse_game_id(target)
    if target is None or (game_id and not is_file(target)):
        seats = _seats_in_game(launcher.home, game_id)
    else:
        seats = _seats_for_file(launcher.home, target)
    seat = await _pick_seat(frontend, seats, name)
    return await take_seat(frontend, launcher, seat)


async def take_seat(
    frontend: TableFrontend, launcher: Launcher, seat: GameSummary, address: Address | None = None
) -> Table:
    """Open a saved seat, asking first if it is in use. `address` is where a rival was just seen."""
    if seat.folder.in_use and frontend.audience.can_answer:
        question = f"{seat.name} is still connected, perhaps from a terminal that has frozen."
        options = {True: "That is me: take the seat here", False: "Leave it"}
        with _if_unanswered(CommandError(f"{question} The seat was not taken.")):
            takes_over = await choose_value(frontend, question, options)
        if not takes_over:
            raise CancelledByPlayerError
    return await launcher.resume(seat.folder, address)


def _seats_in_game(home: Home, game_id: str) -> list[GameSummary]:
    """Return the seats that can resume in this game, or with no id, in any. Raise if none can."""
    seats = home.seats(game_id or None)
    if seats:
        return seats
    if not game_id:
        raise CommandError(f"You have no unfinished game in {home.games}.")
    if any(seat.given_up for seat in home.saved(game_id)):
        raise CommandError(f"You gave up your seat in game {game_id}, so it cannot resume.")
    raise CommandError(f"You have no seat in a game {game_id} in {home.games}.")


def _seats_for_file(home: Home, typed_path: str) -> list[GameSummary]:
    path = expand_user_path(typed_path.strip())
    seats = home.seats_for_record(path)
    if not seats:
        raise CommandError(f"You have no seat in {path} here. `anthill replay` can show the game.")
    return seats


async def _pick_seat(
    frontend: TableFrontend, seats: list[GameSummary], name: str | None
) -> GameSummary:
    """Narrow the seats down to one: by whether they are still playing, by name, then by asking."""
    # A folder is `done` if its game was finished, left or only watched.
    wanted = [seat for seat in seats if not seat.folder.done or is_same_name(seat.name, name or "")]
    if wanted:
        seats = wanted
    if name is not None:
        seats = _seats_called(name, seats)
    if len(seats) == 1:
        return seats[0]
    # List the seats that another process has open last.
    seats = sorted(seats, key=lambda seat: seat.folder.in_use)
    labels = [_seat_label(seat) for seat in seats]
    with _if_unanswered(CommandError("No seat was chosen, and several are saved here.")):
        picked = await frontend.choose("Which seat is yours?", labels)
    return seats[picked]


def _seats_called(name: str, seats: list[GameSummary]) -> list[GameSummary]:
    """Return the seats with this name, or else the damaged ones, whose names are not known."""
    named = [seat for seat in seats if is_same_name(seat.name, name)]
    damaged = [seat for seat in seats if not seat.names]
    if not named and not damaged:
        names = words.listed(dict.fromkeys(seat.name for seat in seats))
        raise CommandError(f"No seat here is called {name}: this account has {names}.")
    return named or damaged


def _seat_label(seat: GameSummary) -> str:
    if not seat.names:
        return f"{seat.game}  (its file is missing or damaged)"
    rivals = words.listed(name for name in seat.names if name != seat.name)
    last_played = time.strftime(
        "%d %b %H:%M", time.localtime(seat.played / _NANOSECONDS_PER_SECOND)
    )
    notes = "in use now" if seat.folder.in_use else last_played
    if seat.copy_of:
        notes = f"copy of {seat.copy_of}, {notes}"
    return f"{seat.game}  {seat.name} against {rivals} ({notes})"
