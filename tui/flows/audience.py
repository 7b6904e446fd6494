"""Who is at the other end, and so what they are spared. This is the one place that decides it.

A script on a pipe gets the same menus and words as a person. But it has typed its answers ahead,
so nothing is skipped or confirmed, and an empty line plays what `advise` gives.
"""

from typing import NamedTuple

from anthill.bots.normal import advise
from anthill.bots.proposals import propose
from tui.prompts.base import Adviser


class Audience(NamedTuple):
    can_answer: bool = True  # a question that would decide nothing otherwise, such as a password
    types_ahead: bool = False  # each line waits for its moment, and nobody lingers at the end
    confirms: bool = True  # is asked "are you sure?"
    skips_steps: bool = True  # those with no choice in them, and so may ask to stop at one
    sees_extras: bool = True  # entries in lists, details and examples made for the position
    adviser: Adviser = propose  # what Enter and the timer do


PERSON = Audience()
SCRIPT = Audience(
    types_ahead=True, confirms=False, skips_steps=False, sees_extras=False, adviser=advise
)
PROGRAM = SCRIPT._replace(can_answer=False)  # `--json`
