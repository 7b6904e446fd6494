"""How a finished game was won, by `expert`'s evaluator. It loads numpy, so import it late.

analysis.py         a whole game, from the three below
course.py           the chances after each draw, trade, roll and move
verdicts.py         how one decision compares with `expert`'s
turning_points.py   the turns that moved the chances most, where one cause explains them
"""
