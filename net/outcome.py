"""The ways that a game can stand for one player."""

from enum import StrEnum


class Outcome(StrEnum):
    PLAYING = "playing"
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"
    CONCEDED = "conceded"
    LEFT = "left"  # to a bot, whose result is not the player's


GIVEN_UP = (Outcome.CONCEDED, Outcome.LEFT)
