"""What peers say and agree on. Nothing in here touches a socket, a clock or a file."""
