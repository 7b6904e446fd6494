"""Analysis of a finished game, using the `expert` bot's neural network.

These modules load numpy, so import them only when a review is wanted.

analysis.py         the review of a whole game, built from the three modules below
course.py           each seat's chance of winning, after every draw, trade, roll and move
verdicts.py         how one decision compares with what `expert` would have done
turning_points.py   the turns that changed the chances most, and the cause of each
"""
