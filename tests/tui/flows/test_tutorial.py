import re
import textwrap

import pytest

from anthill.events import Traded
from net.session import AutoplayConfig, Home, Launcher
from tests.support.controller import at
from tui.flows import tutorial


async def taught(folder, typed):
    """What a learner reads who only presses Enter."""
    table = await tutorial.lay_table(Launcher("sam", Home(), AutoplayConfig()), folder)
    teacher, lessons = tutorial.Teacher(table), []
    async with at(table, teacher, by_keys=not typed) as learner:
        while await learner.next_prompt():
            lessons += learner.picture.lessons
            if typed:
                learner.play(learner.picture.decision.proposal)
            else:
                learner.press("enter")
    return teacher, lessons, learner.history


@pytest.mark.parametrize("typed", [False, True])
async def test_one_who_only_presses_enter_reads_each_lesson_once_trades_and_wins(tmp_path, typed):
    teacher, lessons, history = await taught(tmp_path, typed)
    assert not teacher.untaught and len(lessons) == len(set(lessons))
    assert history.ending.winners == (0,)
    assert sum(isinstance(event, Traded) for event in history.events()) == 1
    if typed:
        assert not re.search(r"(?i)\b(arrows|tab|press|bar|dotted|digit)\b", " ".join(lessons))
    else:
        assert all(len(textwrap.wrap(lesson, 32)) <= 7 for lesson in lessons)
