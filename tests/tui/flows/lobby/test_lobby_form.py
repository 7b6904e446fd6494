"""The lobby's form, and the choices that it remembers."""

import shutil
from dataclasses import fields

import pytest

from anthill.options import Options
from net.errors import RefusedError
from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher, TableConfig
from net.storage.home import Home
from tests.support.commands import ROOT
from tui.cli import arguments
from tui.flows.lobby import last_table
from tui.flows.lobby.lobby_form import LobbyForm


@pytest.fixture
async def form():
    table = await Launcher("sam", Home(), AutoplayConfig()).local_lobby(TableConfig())
    yield LobbyForm(table, None)
    await table.close()


@pytest.mark.parametrize("option", [field.name for field in fields(Options)])
async def test_every_option_has_a_row_and_a_flag(form, option):
    key = option.replace("_", "-")
    takes_a_number = option == "rounds"
    await form.set(key, "9" if takes_a_number else "on")
    assert key in {field.key for field in form.fields()}
    assert getattr(form.rules.options, option)
    flag = [f"--{key}", "9"] if takes_a_number else [f"--{key}"]
    given = arguments.parse(["play", *flag])
    assert given.options == form.rules.options


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("rounds", "0", "from 1 to 10000"),
        ("rounds", "2.5", "whole number"),
        ("timer", "nan", "from 1 to"),
        ("march", "maybe", "on or off"),
        ("seat1", "hard", "a person has"),
        ("seat2", "clever", "easy"),
        ("name1", "x" * 21, "1 to 20"),
        ("first", "nobody", "Name a seat"),
        ("password", "x", "no setting"),
    ],
)
async def test_a_bad_value_changes_nothing_and_says_why(form, key, text, cause):
    before = form.fields()
    with pytest.raises(RefusedError, match=cause):
        await form.set(key, text)
    assert form.fields() == before


async def test_stored_choices_open(form):
    shutil.copy(ROOT / "tests/samples/2/last-table.json", Home().data)
    await last_table.restore_choices(Home(), last_table.LobbyKind.PLAY, form)
    assert [(seat.name, seat.bot, seat.goes_first) for seat in form.lobby.seats] == (
        [("sam", "", False), ("Zoë", "", True), ("Formica", "hard", False)]
    )
    assert form.rules.options == Options(rounds=7, march=True, grace=True, fair_start=True)


@pytest.mark.parametrize("data", [b"\xff", b"[]", b'{"format": 1, "play": {"rounds": [], "x": 1}}'])
async def test_damaged_choices_are_passed_over(form, data):
    (Home().data / "last-table.json").write_bytes(data)
    before = form.fields()
    await last_table.restore_choices(Home(), last_table.LobbyKind.PLAY, form)
    assert form.fields() == before
