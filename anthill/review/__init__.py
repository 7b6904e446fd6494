"""Analysis of a finished game, as data. `tui` puts it into words.

The `expert` bot's network says how likely each seat is to win, and which moves were mistakes, but
it gives no reasons. So the review shows evidence that a player can check, and names no cause.

analysis.py         the review of a whole game, built from the modules below
course.py           each seat's chance of winning, after every draw, trade, roll and move
verdicts.py         how one decision compares with what `expert` would have done
comparison.py       plain facts about the positions that two moves lead to
turning_points.py   the turns that changed the chances most
habits.py           how often a player took each kind of opportunity
totals.py           what each colony drew, hatched, captured and lost

The first three load numpy, so import them only when a review is wanted.
"""
