"""My games: the list of saved games, and what can be done with each."""
