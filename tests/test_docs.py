"""Checks that the manual agrees with the program."""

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


def read_page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def code_blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", read_page(name))


def test_the_rules_page_is_the_programs():
    assert read_page("rules.md") == pages.rules()


def test_the_winning_page_is_the_programs():
    assert read_page("winning.md") == pages.winning()


def test_the_rules_explain_every_house_rule():
    for name in HOUSE_RULES:
        assert f"  --{name.replace('_', '-')} " in read_page("rules.md")
        assert f"`{name}`" in read_page("bots.md")


def test_the_rules_explain_every_preset():
    for name in PRESETS:
        assert f"\n  {name} " in read_page("rules.md")


def test_every_limit_is_stated():
    stated = re.findall(r"\| `([A-Z_]+)` \| ([\d,.]+) \|", read_page("protocol.md"))
    real = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert {name: float(value.replace(",", "")) for name, value in stated} == real


def test_the_lobbys_lengths_are_the_measured_ones():
    page = read_page("bots.md").replace(",", "")
    rows = re.findall(r"\| `classic` \| (\d) \| (\d+) \| (\d+) \|", page)
    measured = {int(players): (int(rounds), int(turns)) for players, rounds, turns in rows}
    assert measured == lobby.CLASSIC_LENGTH


@pytest.fixture
def example_folder(tmp_path):
    """A folder with the manual's example bot in it."""
    bot, _ = code_blocks("bots.md", "python")
    (tmp_path / "thinker.py").write_text(bot)
    return tmp_path


def test_the_example_script_runs(anthill, example_folder):
    _, script = code_blocks("bots.md", "python")
    argv = [sys.executable, "-c", script]
    printed = subprocess.check_output(argv, cwd=example_folder, env=anthill.env(), text=True)
    assert re.fullmatch(r"([2-9]|10) wins of 10\n", printed)


def test_the_example_commands_run(anthill, example_folder):
    for command in code_blocks("bots.md", "sh"):
        done = anthill.run(*command.split()[1:], "--games", 2, "--jobs", 1, cwd=example_folder)
        assert "95% interval" in done.stdout


def test_the_settings_shown_are_the_defaults(tmp_path):
    (tmp_path / "s").write_text(*code_blocks("playing.md", "toml"))
    assert settings.load(tmp_path / "s") == settings.Settings("sam")


def test_every_command_shown_parses():
    pattern = re.compile(r"(?m)(?:^|`)anthill ([a-z][^`#\n\[]*)")
    commands = []
    for page in PAGES:
        commands += pattern.findall(page.read_text(encoding="utf-8"))
    assert len(commands) > 20
    parser = arguments.build_parser()
    for command in commands:
        if command not in ("simulate", "seed N"):  # these are mentions, and not whole commands
            assert parser.parse_args(shlex.split(command)).command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    content = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", content):
        linked = (page.parent / target).read_text(encoding="utf-8")
        headings = re.findall(r"(?m)^#+ (.*)", linked)
        if anchor:
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_named_files_exist(page):
    content = page.read_text(encoding="utf-8")
    for path in re.findall(r"`((?:anthill|net|tui|tests|docs)/[\w/.]*)`", content):
        assert (ROOT / path).exists(), path
