"""Changes to a game that are not the asked seat's decision.

A game is determined by its seed and a list of moves. A move is either an action, which answers
the decision that the game is waiting for, or an intervention, which may come at any time.

Interventions come only from a game's move log (the `Record` in `net`), never from a bot.
`Game.apply` refuses them, so code that replays a game must call `Game.advance`.
"""

from dataclasses import dataclass

from anthill.actions import Action, SeatNumber


@dataclass(frozen=True, slots=True)
class Forfeit:
    """Eliminate a seat as if it had conceded. Unlike `Concede`, it need not be the asked seat."""

    seat: SeatNumber


Intervention = Forfeit
Move = Action | Intervention
