"""Make the docs that come from the program: `python -m tests.tools.pages`."""

import asyncio
import os
import re
import tempfile

from tests.support.commands import ROOT
from tests.support.playing import skip_to_round
from tui.text import how_to_win, rulebook


def rules():
    """Return the rulebook as Markdown: with headings, fenced tables and spaced paragraphs."""
    text = re.sub(r"(?m)^# (.*)", r"## \1\n", rulebook.full_text())
    text = re.sub(r"(?m)(^  .*\n)+", lambda table: f"```text\n{table[0]}```\n", text)
    text = re.sub(r"(?m)(?<=[.`†])\n(?=[A-Z]|```text)", "\n\n", text)
    return f"# The rules\n\n`anthill rules` prints this page.\n\n{text}"


def winning():
    """Return the "How to win" page as Markdown."""
    method = "[The bots' figures](bots.md#what-each-habit-is-worth) say how each was measured."
    return re.sub(r"\n(?=1\.|[A-Z\[])", "\n\n", f"{how_to_win.page()}\n{method}") + "\n"


async def screenshot():
    """Return an SVG of the screen, during an attack in the middle of a four-player game."""
    from tests.support.screen import screen
    from tui.console import repeats
    from tui.screen.screens import game

    game.GLANCE_SECONDS = repeats.TOO_SOON = repeats.FIRST_REPEAT = 0
    line = ("play", "--rules", "quick", "--seed", 3, "--players", 4, "--first", "sam")
    async with screen(*line, size=(120, 40)) as seen:
        await seen.see("Round")
        skip_to_round(seen.table, 9)
        await seen.play_until("You kill")
        return await seen.svg()


if __name__ == "__main__":
    (ROOT / "docs/rules.md").write_text(rules(), encoding="utf-8")
    (ROOT / "docs/winning.md").write_text(winning(), encoding="utf-8")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ANTHILL_HOME=home, TERM="xterm-256color", COLORTERM="truecolor")
        (ROOT / "docs/screen.svg").write_text(asyncio.run(screenshot()), encoding="utf-8")
