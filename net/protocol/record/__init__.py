"""A game's record: its header, its chain of entries, and who may write the next one."""
