"""A `Page` for each place that a player can be, and a `Dialog` for each question."""
