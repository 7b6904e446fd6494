"""Saved games on disk.

`home.py` finds the data folder. It holds a *seat folder* for each player of each game, with that
player's key and copy of the moves (`seat.py`). `summary.py` and `saved_games.py` list those
folders. `older_formats.py` has the code that only saves from earlier releases need.
"""
