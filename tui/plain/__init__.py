"""Plain mode (`--plain`): the game line by line, for screen readers, dumb terminals and pipes."""
