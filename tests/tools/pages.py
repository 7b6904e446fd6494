"""Make the docs that come from the program: `python -m tests.tools.pages`."""

import re

from tests.support.commands import ROOT
from tests.tools import pictures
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


if __name__ == "__main__":
    (ROOT / "docs/rules.md").write_text(rules(), encoding="utf-8")
    (ROOT / "docs/winning.md").write_text(winning(), encoding="utf-8")
    pictures.draw_all()
