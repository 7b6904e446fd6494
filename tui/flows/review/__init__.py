"""Looking back at a game: stepping through its record, and its review."""
