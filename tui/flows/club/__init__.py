"""A member's visit to a club: the hall."""
