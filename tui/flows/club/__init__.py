"""The hall: a club's main menu, which also lists games, tables and who is online."""
