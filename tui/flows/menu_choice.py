"""The entries of the main menu and of a club's hall."""

from enum import Enum


class MenuChoice(Enum):
    """An entry of a menu. Its value is the word that the player sees."""

    PLAY = "Play"
    HOST = "Host"
    JOIN = "Join"
    RESUME = "Resume"
    MY_GAMES = "My games"
    LADDER = "Ladder"
    TUTORIAL = "Tutorial"
    SETTINGS = "Settings"
    QUIT = "Quit"
