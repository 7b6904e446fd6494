"""Checks that the manual agrees with the program."""

import re
import shlex
import subprocess
import sys

import pytest

from anthill.options import HOUSE_RULES, PRESETS, Options
from net import limits
from net.club.ladder import PROVISIONAL_GAMES
from net.club.rating_rules import MIN_TIMER_SECONDS
from tests.support.commands import ROOT
from tests.tools import pages, pictures
from tui import settings
from tui.cli import arguments
from tui.flows.saved_games.improvement import _BOT_LOSSES
from tui.text import lobby

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL]


def read_page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def read_prose(name):
    """Return a page as one line, so that a phrase is found wherever the page wraps."""
    return " ".join(read_page(name).split())


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def anchor_of(heading):
    """Return the anchor that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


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


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("club.md", f"A challenge stays open for {limits.CLUB_CHALLENGE_DAYS} days"),
        ("club.md", f"gives you {limits.CLUB_STAND_IN_SECONDS / 60:g} minutes to come back"),
        ("club.md", f"After {limits.CLUB_STAND_IN_SECONDS / 60:g} minutes, the others"),
        ("club.md", f"played {PROVISIONAL_GAMES} rated games"),
        ("reference/club.md", f"A name has up to {limits.MAX_NAME_LENGTH} characters"),
        ("reference/club.md", f"A hosted game allows {limits.CLUB_DEADLINE_DAYS} days"),
        ("reference/club.md", f"a timer of at least {MIN_TIMER_SECONDS} seconds"),
        ("reference/club.md", f"stopped after {limits.CLUB_HOOK_SECONDS} seconds"),
        ("reference/network.md", f"waits {limits.SSH_OUTAGE_SECONDS / 60:g} minutes"),
    ],
)
def test_a_limit_that_a_page_repeats_is_the_programs(name, phrase):
    assert phrase in read_prose(name)


def test_the_readmes_game_lengths_are_the_programs():
    readme = read_prose("../README.md")
    duel = Options().with_preset("duel", 2)
    fair = Options().with_preset("fair", 2)
    _, classic_turns = lobby.CLASSIC_LENGTH[2]
    assert f"`duel` lasts up to {2 * duel.rounds} turns" in readme
    assert f"{lobby.likely_minutes(duel, 2):g} minutes at {lobby.SECONDS_PER_TURN} sec" in readme
    assert f"`fair` game lasts up to {2 * fair.rounds} turns" in readme
    assert f"about {classic_turns} turns" in readme


@pytest.mark.parametrize(
    ("winner", "loser"), [("normal", "easy"), ("hard", "normal"), ("expert", "hard")]
)
def test_the_readmes_win_rates_are_the_measured_ones(winner, loser):
    row = rf"\| `{winner},{loser}` \| `quick` \| [\d,]+ \| ([\d.]+)%"
    measured = float(re.search(row, read_page("bots.md"))[1])
    assert f"`{winner}` beats `{loser}` {measured:.0f}%" in read_prose("../README.md")


def test_the_readmes_time_to_rejoin_covers_the_measured_one():
    row = r"(?m)^\| Rejoin[^|]* 1,000[^|]*\| ([\d.]+) s"
    measured = float(re.search(row, read_page("benchmarks.md"))[1])
    assert "back in your seat in about two seconds" in read_prose("../README.md")
    assert measured < 2.5


def test_the_reference_lists_every_option():
    house_rules = {f"--{name.replace('_', '-')}" for name in HOUSE_RULES}
    (commands,) = arguments.build_parser()._subparsers._group_actions
    options = set()
    for command in commands.choices.values():
        options.update(re.findall(r"--[a-z-]+", command.format_usage()))
    listed = set(re.findall(r"--[a-z-]+", read_page("reference/commands.md")))
    assert options - house_rules - listed == set()


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    targets = re.findall(r"\]\(([^)#]+)", read_page("README.md"))
    listed = {index.parent / target for target in targets}
    assert set(MANUAL) - listed == {index}


def test_every_picture_is_drawn_by_a_scene():
    stored = {path.stem for path in pictures.FOLDER.iterdir()}
    assert stored == {scene.__name__ for scene in pictures.SCENES}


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
    (tmp_path / "s").write_text(*code_blocks("reference/settings.md", "toml"))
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


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_to_a_page_and_a_heading(page):
    content = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", content):
        linked = (page.parent / target).read_text(encoding="utf-8")
        headings = re.findall(r"(?m)^#+ (.*)", linked)
        if anchor:
            assert anchor in [anchor_of(heading) for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_named_files_exist(page):
    content = page.read_text(encoding="utf-8")
    for path in re.findall(r"`((?:anthill|net|tui|tests|docs)/[\w/.]*)`", content):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("preset", ["fair", "blitz", "duel"])
def test_the_bots_losses_in_my_games_are_the_measured_ones(preset):
    losses = [_BOT_LOSSES[level].under(preset) for level in ("easy", "normal", "hard")]
    cells = " | ".join(f"{loss:.2f}" for loss in losses)
    page = (ROOT / "docs/reference/review.md").read_text("utf-8")
    assert re.search(rf"\| `{preset}` \| [\d.]+ \| {re.escape(cells)} \|", page)
