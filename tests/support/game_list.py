"""Helpers for reading the list of saved games as My games does."""

from net.session import AutoplayConfig, Home, Launcher, SavedGames


def listed_games(home=None):
    """Return the summary of every saved game, newest first."""
    saved_games = SavedGames(home or Home())
    list(saved_games.read_uncached())
    return saved_games.games


def local_launcher():
    """Return a launcher of sam's, for games that are not on the network."""
    return Launcher("sam", Home(), AutoplayConfig())
