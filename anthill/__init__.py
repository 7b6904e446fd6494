"""The game of Anthill: rules and bots, with no I/O."""

__version__ = "1.0.0"
