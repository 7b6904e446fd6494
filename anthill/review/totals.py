"""What each colony did over a whole game."""

from collections.abc import Iterable
from dataclasses import dataclass

from anthill.events import Drew, Event, Hatched, Killed, MovedIn


@dataclass
class Totals:
    """One colony's totals."""

    cards_drawn: int = 0
    ants_hatched: int = 0
    squares_captured: int = 0  # those that it moved into after a fight
    ants_lost_to_events: int = 0


def totals_by_seat(events: Iterable[Event], players: int) -> list[Totals]:
    """Add up a game's events for each seat."""
    totals = [Totals() for _ in range(players)]
    for event in events:
        match event:
            case Drew():
                totals[event.seat].cards_drawn += event.number
            case Hatched():
                totals[event.seat].ants_hatched += event.ants
            case MovedIn():
                totals[event.seat].squares_captured += len(event.squares)
            case Killed():
                totals[event.seat].ants_lost_to_events += event.ants
    return totals
