"""The manual, held to the product."""

import re
import shlex
import subprocess
import sys

import pytest

from anthill.options import HOUSE_RULES, PRESETS
from net import limits
from tests.support.commands import ROOT
from tests.tools import pages
from tui import settings
from tui.cli import arguments
from tui.text import lobby

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text(name))


def test_the_rules_page_is_the_programs():
    assert text("rules.md") == pages.rules()
    assert text("winning.md") == pages.winning()


def test_the_rules_explain_every_house_rule_and_preset():
    for name in HOUSE_RULES:
        assert f"  --{name.replace('_', '-')} " in text("rules.md")
        assert f"`{name}`" in text("bots.md")
    for name in PRESETS:
        assert f"The {name} preset" in text("rules.md")


def test_every_limit_is_stated():
    stated = re.findall(r"\| `([A-Z_]+)` \| ([\d,.]+) \|", text("protocol.md"))
    real = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert {name: float(value.replace(",", "")) for name, value in stated} == real


def test_the_lobbys_lengths_are_the_measured_ones():
    rows = re.findall(
        r"\| `classic` \| (\d) \| (\d+) \| (\d+) \|", text("bots.md").replace(",", "")
    )
    assert {int(n): (int(rounds), int(turns)) for n, rounds, turns in rows} == lobby.CLASSIC_LENGTH


def test_the_examples_run(anthill, tmp_path):
    bot, script = blocks("bots.md", "python")
    (tmp_path / "thinker.py").write_text(bot)
    argv = [sys.executable, "-c", script]
    printed = subprocess.check_output(argv, cwd=tmp_path, env=anthill.env(), text=True)
    assert re.fullmatch(r"([2-9]|10) wins of 10\n", printed)
    for command in blocks("bots.md", "sh"):
        assert "95% interval" in anthill.run(*command.split()[1:], cwd=tmp_path).stdout


def test_the_settings_shown_are_the_defaults(tmp_path):
    (tmp_path / "s").write_text(*blocks("playing.md", "toml"))
    assert settings.load(tmp_path / "s") == settings.Settings("sam")


def test_every_command_shown_parses():
    shown = re.compile(r"(?m)(?:^|`)anthill ([a-z][^`#\n\[]*)")
    commands = [line for page in PAGES for line in shown.findall(page.read_text(encoding="utf-8"))]
    assert len(commands) > 20
    for command in commands:
        if command not in ("simulate", "seed N"):
            assert arguments.build_parser().parse_args(shlex.split(command)).command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    content = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", content):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"))
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
    for path in re.findall(r"`((?:anthill|net|tui|tests|docs)/[\w/.]*)`", content):
        assert (ROOT / path).exists(), path
