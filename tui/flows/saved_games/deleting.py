"""Deleting a saved game. An unfinished network game is conceded first, so that nobody waits.

A `Withdrawal` reconnects to the game's other players, to send them the concession or the ending.
"""

from net.club import ClubLauncher
from net.session import GameSummary, Launcher, SavedGames, Withdrawal, open_withdrawal
from tui.errors import CommandError
from tui.flows.frontend import Frontend, choose_value
from tui.text import games as text
from tui.text import words


async def delete_game(
    frontend: Frontend, launcher: Launcher, saved_games: SavedGames, game: GameSummary, ask: bool
) -> str | None:
    """Delete a game, and return what to report. Return None if the player keeps it."""
    _check_not_in_use(game)
    report = [f"Game {game.game} is deleted."]
    if _gives_up_a_seat(game):
        report.append("So is your seat in it.")

    async with open_withdrawal(launcher, game) as withdrawal:
        expected_to_tell = withdrawal.can_tell_a_rival
        if ask and not await _confirm(frontend, game, _consequence(game, withdrawal)):
            return None
        rivals = words.listed(withdrawal.waiting_player_names)
        if not rivals:
            if game.read_error:
                report.append("It was damaged, so any other players could not be told.")
        elif await withdrawal.concede():
            if game.winners is None:
                report.append(f"You conceded to {rivals}.")
        else:
            # The concession did not get through. If the player agreed to delete the game expecting
            # that it would, ask again.
            must_ask_again = ask and expected_to_tell
            if must_ask_again and not await _confirm(frontend, game, _cannot_tell(rivals)):
                return None
            report.append(f"{rivals} could not be told, and may go on waiting for you.")

    saved_games.delete(game)
    return " ".join(report)


async def delete_at_club(
    frontend: Frontend, club: ClubLauncher, saved_games: SavedGames, game: GameSummary
) -> None:
    """Delete a member's game. One that other members are still playing can only be conceded."""
    if club.is_in_progress(game.game):
        await _offer_to_concede(frontend, club, game)
        return
    _check_not_in_use(game)
    if await _confirm(frontend, game):
        await club.dismiss(game.game)
        saved_games.delete(game)


async def _offer_to_concede(frontend: Frontend, club: ClubLauncher, game: GameSummary) -> None:
    reason = "A game with other members cannot be deleted until it is over."
    if not club.is_playing(game.game):
        raise CommandError(reason)
    if await choose_value(frontend, reason, {False: "Keep playing it", True: "Concede it"}):
        await club.resign(game.game)


def _check_not_in_use(game: GameSummary) -> None:
    if game.folder.in_use:
        raise CommandError(f"Game {game.game} is being played, so it cannot be deleted.")


def _gives_up_a_seat(game: GameSummary) -> bool:
    """Whether deleting the game loses a seat that the player could still resume."""
    return game.resumable and not game.folder.done


def _consequence(game: GameSummary, withdrawal: Withdrawal) -> str:
    """Say what deleting would mean for the other players, if there are any."""
    if game.read_error:
        return "It is damaged, so any other players cannot be told."
    if not withdrawal.waiting_player_names:
        return ""
    rivals = words.listed(withdrawal.waiting_player_names)
    if not withdrawal.can_tell_a_rival:
        return _cannot_tell(rivals)
    if game.winners is None:
        return f"You concede, and {rivals} will be told."
    return f"{rivals} will first be told how it ended."


def _cannot_tell(rivals: str) -> str:
    return f"{rivals} cannot be told just now, and may go on waiting for you."


async def _confirm(frontend: Frontend, game: GameSummary, consequence: str = "") -> bool:
    # A damaged game's description includes its error, which may name a path.
    summary = frontend.hide_paths(text.describe_in_one_line(game))
    question = f"{summary}\nDelete it?"
    if _gives_up_a_seat(game):
        question += " That gives up your seat: you can never resume it."
    if consequence:
        question += f"\n{consequence}"
    return await choose_value(frontend, question, {False: "No, keep it", True: "Yes, delete it"})
