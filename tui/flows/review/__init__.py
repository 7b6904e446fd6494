"""Looking back at a game: stepping through its moves, and reviewing how it was played."""
