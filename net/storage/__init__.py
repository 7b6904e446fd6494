"""Keys and records on disk."""
