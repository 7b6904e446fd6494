"""The tutorial, played through at its controller and in plain mode."""

import asyncio
import re
import textwrap
from random import Random
from typing import NamedTuple

import pytest

from anthill.actions import Ask, Meld, Offer
from anthill.bots.random import RandomBot
from anthill.events import Traded
from net.session import AutoplayConfig, Home, Launcher
from tests.support.controller import at
from tests.support.plain import PlainPlayer
from tui.flows.audience import PERSON, SCRIPT
from tui.flows.tutorial import teacher as tutorial
from tui.flows.tutorial.lessons import Topic

# The room for a lesson beside the board, in a window of 80x24.
LESSON_COLUMNS = 32
LESSON_ROWS = 7


class Course(NamedTuple):
    """A finished tutorial."""

    taught: dict
    lessons: list
    moves: list
    history: object


async def take_course(folder, typed=False, solving=False, straying=None):
    """Take the proposed moves, unless solving the puzzles or straying as a bot chooses."""
    table = await tutorial.open_tutorial_table(Launcher("sam", Home(), AutoplayConfig()), folder)
    teacher = tutorial.Teacher(table)
    lessons = []
    moves = []
    async with at(table, teacher, by_keys=not typed) as learner:
        while await learner.next_prompt():
            view_model = learner.view_model
            lessons += view_model.lessons
            moves.append(view_model.decision.proposal)
            if straying:
                learner.play(straying.choose(view_model.view))
            elif solving and teacher.open_puzzle:
                learner.play(teacher.open_puzzle.good)
            elif typed:
                learner.play(view_model.decision.proposal)
            else:
                learner.press("enter")
        lessons += learner.view_model.lessons[:-1]  # all but the offer of a duel
    return Course(teacher.taught, lessons, moves, learner.history)


def too_long(lessons):
    return [text for text in lessons if len(textwrap.wrap(text, LESSON_COLUMNS)) > LESSON_ROWS]


@pytest.mark.parametrize("typed", [False, True])
async def test_each_lesson_comes_at_its_own_decision_and_in_its_round(tmp_path, typed):
    course = await take_course(tmp_path, typed)
    moments = {topic: (view.round, view.ask) for topic, view in course.taught.items()}
    assert moments == {
        Topic.WELCOME: (1, Ask.WORK),
        Topic.HATCHING: (1, Ask.NEST),
        Topic.TERRAIN: (2, Ask.NEST),
        Topic.TRADE: (3, Ask.WORK),
        Topic.EVENTS: (3, Ask.WORK),
        Topic.ATTACK: (3, Ask.FIGHT),
        Topic.TOKENS: (3, Ask.NEST),
        Topic.OVERRUN: (4, Ask.FIGHT),
        Topic.RAIN: (4, Ask.NEST),
        Topic.DEFENCE: (4, Ask.DEFEND),
        Topic.HELP: (5, Ask.WORK),
        Topic.DISCARD: (6, Ask.WORK),
    }


async def test_the_card_gained_in_the_trade_completes_the_next_meld(tmp_path):
    course = await take_course(tmp_path, typed=True)
    [trade] = [event for event in course.history.events() if isinstance(event, Traded)]
    offered_at = [type(move) for move in course.moves].index(Offer)
    next_meld = next(move for move in course.moves[offered_at:] if isinstance(move, Meld))
    assert trade.payment in next_meld.cards


async def test_plain_mode_is_not_told_to_press_the_screens_keys(tmp_path):
    course = await take_course(tmp_path, typed=True)
    assert not re.search(r"(?i)\b(arrows|tab|press|box)\b", " ".join(course.lessons))


@pytest.mark.parametrize(
    ("solving", "verdict"), [(False, "A better last move"), (True, "WELL DONE")]
)
async def test_a_puzzle_is_marked(tmp_path, solving, verdict):
    course = await take_course(tmp_path, solving=solving)
    assert verdict in " ".join(course.lessons)


@pytest.mark.parametrize("solving", [False, True])
async def test_the_learner_wins(tmp_path, solving):
    course = await take_course(tmp_path, solving=solving)
    assert course.history.ending.winners == (0,)


@pytest.mark.parametrize("solving", [False, True])
async def test_every_lesson_fits_beside_the_board(tmp_path, solving):
    course = await take_course(tmp_path, solving=solving)
    assert too_long(course.lessons) == []


@pytest.mark.parametrize("seed", range(5))
async def test_a_learner_who_strays_is_taught_each_thing_only_at_its_own_decision(tmp_path, seed):
    course = await take_course(tmp_path, straying=RandomBot(Random(seed)))
    decisions = {
        Topic.HATCHING: [Ask.NEST],
        Topic.TERRAIN: [Ask.NEST],
        Topic.ATTACK: [Ask.FIGHT],
        Topic.DEFENCE: [Ask.DEFEND],
        Topic.OVERRUN: [Ask.FIGHT, Ask.DEFEND],
        Topic.TRADE: [Ask.WORK],
    }
    assert Topic.HATCHING in course.taught
    for topic in decisions.keys() & course.taught.keys():
        assert course.taught[topic].ask in decisions[topic]


async def start_in_plain_mode(player):
    """Start the tutorial, and press Enter until its end. Return the task that is running it."""
    launcher = Launcher("sam", Home(), AutoplayConfig())
    running = asyncio.create_task(tutorial.run_tutorial(player, launcher))
    await player.see("Enter to")
    while "real duel" not in player.output:
        await player.type("", until="Enter to")
    return running


async def test_enter_at_the_end_starts_a_real_duel_that_is_saved():
    player = PlainPlayer(PERSON)
    running = await start_in_plain_mode(player)
    assert "10 rounds" in await player.type("", until="face-off")
    player._keyboard.type(["quit"], ended=True)
    await running
    assert len(list(Home().unfinished())) == 1


@pytest.mark.parametrize("answer", ["no", "quit"])
async def test_declining_the_duel_stores_nothing(answer):
    player = PlainPlayer(PERSON)
    running = await start_in_plain_mode(player)
    player._keyboard.type([answer])
    await asyncio.wait_for(running, 30)
    assert not Home().games.exists()


async def test_a_pipe_is_not_offered_a_duel():
    player = PlainPlayer(SCRIPT)
    player._keyboard.type([""] * 100, ended=True)
    await tutorial.run_tutorial(player, Launcher("sam", Home(), AutoplayConfig()))
    assert "wins" in player.output
    assert "real duel" not in player.output
    assert not Home().games.exists()
