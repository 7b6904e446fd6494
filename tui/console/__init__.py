"""The terminal: what it can do, and printing to it."""
