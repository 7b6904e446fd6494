"""The tutorial, played through at its controller."""

import re
import textwrap

import pytest

from anthill.events import Traded
from net.session import AutoplayConfig, Home, Launcher
from tests.support.controller import at
from tui.flows.tutorial import teacher as tutorial


async def taught(folder, typed, solving=False):
    """Play by Enter, perhaps solving the puzzles. Return the teacher, its lessons and the game."""
    table = await tutorial.open_tutorial_table(Launcher("sam", Home(), AutoplayConfig()), folder)
    teacher = tutorial.Teacher(table)
    lessons = []
    async with at(table, teacher, by_keys=not typed) as learner:
        while await learner.next_prompt():
            lessons += learner.view_model.lessons
            if solving and teacher.open_puzzle:
                learner.play(teacher.open_puzzle.good)
            elif typed:
                learner.play(learner.view_model.decision.proposal)
            else:
                learner.press("enter")
    return teacher, lessons, learner.history


@pytest.mark.parametrize("typed", [False, True])
async def test_one_who_only_presses_enter_reads_each_lesson_once_and_trades(tmp_path, typed):
    teacher, lessons, history = await taught(tmp_path, typed)
    assert not teacher.lessons_left
    assert len(lessons) == len(set(lessons))
    assert sum(isinstance(event, Traded) for event in history.events()) == 1
    text = " ".join(lessons)
    assert text.count("FIND A BETTER MOVE") == text.count("Better was to") == 3
    if typed:
        assert not re.search(r"(?i)\b(arrows|tab|press|bar|dotted|digit)\b", text)
    else:
        assert all(len(textwrap.wrap(lesson, 32)) <= 7 for lesson in lessons)


async def test_one_who_solves_the_puzzles_is_told_why_and_wins(tmp_path):
    teacher, lessons, history = await taught(tmp_path, typed=False, solving=True)
    assert not teacher.lessons_left
    assert history.ending.winners == (0,)
    assert " ".join(lessons).count("GOOD. Beside the move that was offered, it ") == 3
    assert all(len(textwrap.wrap(lesson, 32)) <= 7 for lesson in lessons)
