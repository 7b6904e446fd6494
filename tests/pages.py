"""Make the docs that come from the program: `python -m tests.pages`."""

import asyncio
import html
import os
import re
import tempfile

from tests.support.commands import ROOT
from tui.text import rulebook

CELL, LINE = 9, 18


def rules():
    text = re.sub(r"(?m)^# (.*)", r"## \1\n", rulebook.whole())
    text = re.sub(r"(?m)(^  .*\n)+", lambda table: f"```text\n{table[0]}```\n", text)
    text = re.sub(r"(?m)(?<=[.`†])\n(?=[A-Z]|```text)", "\n\n", text)
    return f"# The rules\n\n`anthill rules` prints this page.\n\n{text}"


def svg(strips):
    """Each character is placed by itself, so that it lines up in any font."""
    shapes = []
    for y, strip in enumerate(strips):
        x = 0
        for text, style, _ in strip:
            fore = style.color.get_truecolor().hex if style.color else "#ddd"
            if style.bgcolor:
                place = f'x="{x * CELL}" y="{y * LINE}" width="{len(text) * CELL}" height="{LINE}"'
                shapes.append(f'<rect {place} fill="{style.bgcolor.get_truecolor().hex}"/>')
            ink = f'fill="{fore}"' + (' font-weight="bold"' if style.bold else "")
            letters = "".join(
                f'<tspan x="{(x + n) * CELL}">{html.escape(letter)}</tspan>'
                for n, letter in enumerate(text)
                if letter != " "
            )
            shapes += [f'<text y="{y * LINE + 14}" {ink}>{letters}</text>'] if letters else []
            x += len(text)
    box = f'viewBox="-8 -8 {80 * CELL + 16} {24 * LINE + 16}" width="{80 * CELL + 16}"'
    font = 'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15"'
    page = '<rect x="-8" y="-8" width="100%" height="100%" rx="6" fill="#141414"/>'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {box} {font} shape-rendering="crispEdges">'
    return "\n".join([start, page, *shapes, "</svg>\n"])


async def screenshot():
    from tests.tui.screen.test_screens import screen
    from tui.screen import game

    game._GLANCE_SECONDS = 0
    async with screen((80, 24), "play", "--rules", "quick", "--seed", 3, "--players", 4) as seen:
        await seen.see("Round")
        await seen.play_until("(?s)Round 7 of.*Place")
        return svg(seen.app.sheet.strips)


if __name__ == "__main__":
    (ROOT / "docs/rules.md").write_text(rules(), encoding="utf-8")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ANTHILL_HOME=home, TERM="xterm-256color")
        (ROOT / "docs/screen.svg").write_text(asyncio.run(screenshot()), encoding="utf-8")
