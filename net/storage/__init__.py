"""Saved games on disk.

`home.py` finds the data folder, which holds one folder for each seat (`seat.py`). `summary.py` and
`saved_games.py` list them. `older_formats.py` has all that is needed only for older saves.
"""
