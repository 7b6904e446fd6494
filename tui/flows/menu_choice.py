"""The entries of the main menu, and of the hall, which is a club's version of that menu."""

from enum import Enum


class MenuChoice(Enum):
    """An entry of a menu. Its value is the word that the player sees."""

    CHALLENGE = "Challenge"
    PLAY = "Play"
    HOST = "Host"
    JOIN = "Join"
    RESUME = "Resume"
    MY_GAMES = "My games"
    LADDER = "Ladder"
    TUTORIAL = "Tutorial"
    SETTINGS = "Settings"
    QUIT = "Quit"
