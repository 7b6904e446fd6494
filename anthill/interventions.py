"""Changes to a game that are not the asked seat's decision.

A game is its seed and a list of moves, and a move is an action or an intervention. Only a record
makes interventions: `Game.apply` refuses them, and whatever replays a game calls `Game.advance`.
"""

from dataclasses import dataclass

from anthill.actions import Action, SeatNumber


@dataclass(frozen=True, slots=True)
class Forfeit:
    """Put a seat out as if it had conceded, whoever is being asked."""

    seat: SeatNumber


Intervention = Forfeit
Move = Action | Intervention
