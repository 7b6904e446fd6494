"""Text about a running game: whom it waits for, who is away, and how to come back to it.

A *stand-in* is a bot that plays for an absent player, once the others have voted for that.
"""

from collections.abc import Sequence

from anthill.actions import Ask
from anthill.ending import MERCY_LEAD, MERCY_ROUND
from anthill.view import NOBODY
from net.session import (
    DesyncReport,
    GameStatus,
    History,
    SeatControl,
    TableStatus,
    Wait,
)
from tui.text import words

# What the asked player has to do, to follow "Waiting for ann to".
_AWAITED_ACTIONS = {
    Ask.WORK: "trade or discard",
    Ask.TRADE: "answer a trade",
    Ask.CALL: "say whether to stop and score",
    Ask.FIGHT: "attack or pass",
    Ask.DEFEND: "defend",
    Ask.PRESS: "attack again or stop",
    Ask.MOVE_IN: "move in",
    Ask.NEST: "hatch",
}

# The note beside a colony whose player is not at the table.
SEAT_CONTROL_LABELS = {
    SeatControl.AWAY: "away",
    SeatControl.STAND_IN: "bot for now",
    SeatControl.LEFT_CONCEDING: "left",
    SeatControl.LEFT_TO_BOT: "bot plays",
}
# The log line for a change in who plays a seat. Format it with the player's name.
SEAT_CONTROL_NEWS = {
    SeatControl.AWAY: "{} is away",
    SeatControl.STAND_IN: "A bot plays for {} until they return",
    SeatControl.LEFT_CONCEDING: "{} has left, and concedes",
    SeatControl.LEFT_TO_BOT: "{} has left for good, and a bot plays on",
    SeatControl.PRESENT: "{} is back",
}
NEW_DEAL = "This is a copy of the game, with new dice rolls and new hands for your rivals."


def torn_record(entry: int) -> str:
    """Say that the last entry in a game's file was cut short, and where the game opens instead."""
    return f"The saved game was cut short. It opens at entry {entry}, the last one saved in full."


def first_not_found(name: str) -> str:
    """Say that the player who was named to go first is not at the table."""
    return f"Nobody here is called {name}, so a die roll chose who goes first."


def mercy_is_near(name: str, is_reader: bool = False) -> str:
    """Warn that a player is close to winning by the mercy rule."""
    condition = "You will win if you lead" if is_reader else f"{name} will win if they lead"
    return (
        f"{condition} by {MERCY_LEAD} squares at the end of round {MERCY_ROUND} "
        "or a later one (the mercy rule)."
    )


def missed_chat(names: Sequence[str], is_kept: bool) -> str:
    """Tell the sender of a chat line who did not get it. A club keeps a player's line for them."""
    verb = "is" if len(names) == 1 else "are"
    outcome = "will read that later" if is_kept else "missed that"
    return f"{words.listed(names)} {verb} away, and {outcome}."


def describe_ending(history: History) -> str:
    """Say who won a finished game, and how."""
    assert history.ending is not None
    return words.result(history.ending, history.names)


def missed_the_end(game: GameStatus) -> str:
    """Return a sentence that names the absent players who lack the game's last move, or else "".

    The sentence starts with a space, so that it can be appended to the result.
    """
    if not (game.missed_the_end and game.my_seats):
        return ""
    who = words.listed(game.missed_the_end)
    if game.hands_open:
        return f" {who} missed the end, and can see it by resuming while you are here."
    return f" {who} missed the end. The review opens when you have both resumed this game."


def review_is_closed(game_id: str) -> str:
    """Explain why a finished game cannot be reviewed yet, and how to open its review."""
    return (
        "No other player has seen this game end, so the other hands stay hidden. The review opens "
        f"when two of its players have both run:\nanthill resume {game_id}"
    )


def describe_wait(game: GameStatus) -> str:
    """Say what a game is waiting for, and what the player can do about it."""
    view = game.views[NOBODY]
    missing = words.listed(game.missing)
    any_of_them = words.listed(game.missing, "or") if game.missing else "another player"
    resume = f"anthill resume {game.id}"
    if view.ask is None:
        return f"The game ends once {any_of_them} receives the last move. Ask them to run: {resume}"
    if game.wait is Wait.CATCHING_UP:
        return (
            f"Waiting for {any_of_them}, to check that your saved game is up to date. "
            f"They come back with: {resume}"
        )
    if game.wait is Wait.EVERYONE_LEFT:
        return "Every player has left this game."
    if game.wait is Wait.ABSENT_VOTER:
        return f"{missing} dropped out during a vote to let a bot play. Ask them to run: {resume}"

    decision = f"{game.names[view.asked]} to {_AWAITED_ACTIONS[view.ask]}"
    if game.wait is Wait.DECISION:
        return f"Waiting for {decision}."
    if game.alone and game.players > 2:
        return f"Everyone else is away. If play went on without you, ask one to run: {resume}"
    if game.votes:
        return f"{missing} is away. {game.votes} of {game.voters} agree to let a bot play for them."
    return f"{missing} is away; reconnecting. Waiting for {decision}."


def farewell_message(status: TableStatus) -> str:
    """Return what to print as the player leaves a table, which may be nothing."""
    game = status.game
    resume = f"anthill resume {status.game_id}"
    if game is None:
        return ""
    if game.over and game.my_seats and not game.hands_open:
        return review_is_closed(status.game_id)
    if game.last_move_played and game.seated and game.behind:
        who = words.listed(game.behind)
        return f"{who} may not have seen the end. To show them, both of you run: {resume}"
    if game.over:
        return f"See the game again: anthill replay {status.game_id}"
    if game.is_no_longer_needed:
        return ""
    if game.seated:
        return f"The game is saved. Come back with: {resume}"
    return f"The others do not know that you left. Tell them with: {resume}"


def explain_desync(report: DesyncReport, names: Sequence[str]) -> str:
    """Say where the players' copies of a game first differ, and whose copy differs from most."""
    phase = f"the {report.phase} phase"
    if report.seat is not None:
        phase += f" of {names[report.seat]}'s turn"
    if len(report.odd) == 1:
        who_differs = f"{report.odd[0]} differs from the rest"
    else:
        who_differs = f"{' and '.join(report.odd)} differ"
    fields = ", ".join(report.fields) or "length"
    return (
        "Play has stopped, because the players' copies of the game disagree. "
        f"They first differ in round {report.round}, in {phase}. "
        f"{who_differs}, in: {fields}. The report is in {report.path}"
    )
