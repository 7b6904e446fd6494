"""A game's record, which is its signed move log: the header, the entries, and who writes each."""
