"""Playing a game: its controller, what a front end draws, and the loop that stays at a table."""
