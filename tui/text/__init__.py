"""The sentences that describe games, tables and clubs. All the front ends share them."""
