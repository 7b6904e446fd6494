"""The player's side: command line, screen and plain text. Internal, like `net`."""
