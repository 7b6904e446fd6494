"""Before the game: the one time that there is a host."""
