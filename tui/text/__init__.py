"""The game and the table, in words."""
