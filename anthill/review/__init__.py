"""Analysis of a finished game, with `expert`'s network. It loads numpy, so import it late.

analysis.py         the review of a whole game, built from the three modules below
course.py           each seat's chance of winning, after every draw, trade, roll and move
verdicts.py         how one decision compares with what `expert` would have done
turning_points.py   the turns that changed the chances most, and the cause of each
"""
