"""Getting to a table: finding one, joining or resuming it, and the lobby's form."""
