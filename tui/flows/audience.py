"""Who is using Anthill: a person, a script on a pipe, or a program that reads `--json`.

A script gets the same menus and words as a person. But its answers were written in advance, so the
questions must be predictable: no step is skipped, nothing asks for confirmation, and an empty line
plays the move that the `normal` bot's `advise` chooses.
"""

from typing import NamedTuple

from anthill.bots.normal import advise
from anthill.bots.proposals import propose
from tui.prompts.base import Adviser


class Audience(NamedTuple):
    """The ways in which the flows treat a person, a script and a program differently."""

    can_answer: bool = True  # can be asked for something that is missing, such as a password
    # Input lines are queued until a question needs them, and a finished game is left at once.
    types_ahead: bool = False
    confirms: bool = True  # is asked "are you sure?"
    skips_steps: bool = True  # steps with no choice in them run by themselves
    adviser: Adviser = propose  # chooses the move that Enter and the timer play


PERSON = Audience()
SCRIPT = Audience(types_ahead=True, confirms=False, skips_steps=False, adviser=advise)
PROGRAM = SCRIPT._replace(can_answer=False)  # `--json`
