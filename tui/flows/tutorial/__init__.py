"""The tutorial: its lessons, and the puzzles that it sets."""
