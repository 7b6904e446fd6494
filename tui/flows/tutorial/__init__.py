"""The tutorial: its lessons, its puzzles, and the teacher who decides when each is due."""
