"""`--plain`: the whole game line by line, for screen readers and dumb terminals."""
