"""The warning that the mercy rule may soon end the game."""

from types import SimpleNamespace

from tests.support.controller import game
from tui.flows.audience import PERSON
from tui.plain.announcer import Announcer
from tui.text.narration import LogLine
from tui.text.status import mercy_is_near


def test_the_warning_says_what_would_win():
    assert mercy_is_near("di").startswith("di will win if they lead by 20 squares")


async def test_the_warning_follows_the_hatch_that_brought_it_on():
    said = []
    console = SimpleNamespace(say=said.append, ring=lambda: None, audience=PERSON)
    async with game() as player:
        announcer = Announcer(player, console)
        before = player.view_model
        announcer.announced = before
        log = before.log._replace(lines=(*before.log.lines, LogLine(1, "di hatches 9 ants")))
        player.view_model = before._replace(log=log, notices=(mercy_is_near("di"),))
        announcer.announce_changes()
    assert said == ["di hatches 9 ants", mercy_is_near("di")]
