"""What happens between a command and a table, whichever front end shows it."""
