"""Sending and answering challenges, which are a club's invitations to slow games."""

from collections.abc import Sequence

from anthill.options import presets_for
from net.club import (
    DAYS_PER_MOVE,
    USUAL_DAYS_PER_MOVE,
    ClubLauncher,
    MyChallenge,
    MyGame,
    News,
)
from tui.flows.frontend import Frontend, TableFrontend, choose_value
from tui.text import club as text
from tui.text import lobby, words


async def ask_terms_and_send(
    frontend: Frontend, launcher: ClubLauncher, names: Sequence[str]
) -> None:
    """Ask for the rules and the time for each move, and challenge these members."""
    players = 1 + len(names)
    presets = [preset for preset in presets_for(players) if preset != lobby.SELDOM_PLAYED_PRESET]
    presets.reverse()  # the shortest game comes first, and is the one proposed
    preset = await choose_value(
        frontend,
        f"Which rules, for your game with {words.listed(names)}?",
        {preset: f"{preset:<8} {lobby.PRESET_SUMMARIES[preset]}" for preset in presets},
    )
    picked = await frontend.choose(
        "How long may each move take?",
        [words.count(days, "day") for days in DAYS_PER_MOVE],
        start=DAYS_PER_MOVE.index(USUAL_DAYS_PER_MOVE),
    )
    frontend.announce(News(await send(launcher, names, preset, DAYS_PER_MOVE[picked])))


async def send(launcher: ClubLauncher, names: Sequence[str], preset: str, days: int) -> str:
    """Challenge these members, and return a sentence that says so."""
    await launcher.challenge(names, preset, days)
    return f"You have challenged {words.listed(names)}: {text.describe_terms(preset, days)}."


async def answer(
    frontend: Frontend, launcher: ClubLauncher, challenge: MyChallenge
) -> MyGame | None:
    """Show a challenge, and act on the member's answer. Return its game, if that has now begun."""
    question = text.explain_challenge(challenge)
    if not challenge.needs_my_answer:
        if await choose_value(frontend, question, {False: "Keep waiting", True: "Withdraw"}):
            await launcher.call_off_challenge(challenge.game)
        return None
    accepts = await choose_value(
        frontend, question, {True: "Accept", False: "Decline", None: "Decide later"}
    )
    if accepts:
        await launcher.accept_challenge(challenge.game)
    elif accepts is not None:
        await launcher.call_off_challenge(challenge.game)
    return launcher.referee.my_game(challenge.game)


def describe_progress(launcher: ClubLauncher, game_id: str) -> str:
    """Say how a challenge that the member has accepted now stands."""
    game = launcher.referee.my_game(game_id)
    if game:
        return text.describe_start(game)
    for challenge in launcher.referee.challenges:
        if challenge.game == game_id:
            return text.explain_challenge(challenge)
    return "That challenge is no longer open."


async def offer_rematch(frontend: TableFrontend, launcher: ClubLauncher, game_id: str) -> None:
    """Send a finished game's members a challenge to a rematch, or accept theirs."""
    assert isinstance(frontend, Frontend), "no other front end is at a club"
    await launcher.offer_rematch(game_id)
    outcome = "The rematch has begun."
    for challenge in launcher.referee.challenges:
        if challenge.rematch_of == game_id:
            outcome = text.explain_challenge(challenge)
    frontend.announce(News(outcome))


async def ask_to_leave_rematch_open(
    frontend: TableFrontend, launcher: ClubLauncher, game_id: str
) -> None:
    """Offer to turn a rematch that somebody has not come to into a challenge."""
    options = {True: "Send it as a challenge", False: "Forget it"}
    if await choose_value(frontend, "Not everyone came to the rematch.", options):
        await offer_rematch(frontend, launcher, game_id)
