"""An error never shows a guest or a member a path on the machine that they are visiting."""

from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from net.errors import AnthillError, RefusedError, StorageError
from net.session import AutoplayConfig, Home, Launcher, TableConfig
from tui.errors import CancelledByPlayerError
from tui.flows.club import hall
from tui.flows.game.controller import GameController
from tui.flows.saved_games.my_games import run_my_games
from tui.flows.settings_form import SettingsForm
from tui.plain.frontend import PlainFrontend
from tui.settings import Settings
from tui.visitor.serving import serve


@pytest.fixture
def frontend(tmp_path):
    """A visitor's front end, which takes the first option of every question."""
    frontend = PlainFrontend(Settings(), ascii_only=False)
    frontend.hidden_folder = str(tmp_path)
    frontend.choose = AsyncMock(return_value=0)
    return frontend


@pytest.fixture
def launcher():
    return Launcher("sam", Home(), AutoplayConfig())


@pytest.fixture
def disk_error(tmp_path):
    return StorageError(f"Cannot save {tmp_path}/members/1/game.anthill: Disk full.")


def questions(frontend):
    return [call.args[0] for call in frontend.choose.call_args_list]


async def test_an_error_that_returns_to_a_menu_has_no_path(frontend, disk_error):
    async with frontend.return_on_error("Back"):
        raise disk_error
    assert questions(frontend) == ["Cannot save your files: Disk full."]


async def test_the_machines_owner_is_told_the_path(frontend, disk_error):
    del frontend.hidden_folder
    async with frontend.return_on_error("Back"):
        raise disk_error
    assert questions(frontend) == [str(disk_error)]


async def test_a_setting_that_cannot_be_saved_is_refused_with_no_path(frontend, launcher):
    launcher.home.settings.mkdir(parents=True)
    with pytest.raises(RefusedError, match=r"^Cannot read your files: "):
        await SettingsForm(frontend, launcher).set("bell", "off")


async def test_a_damaged_game_is_described_with_no_path(frontend, launcher, tmp_path):
    table = await launcher.play(TableConfig(first="sam"))
    await table.close()
    table.status.record_path.write_bytes(b"not a record")
    # Pick the game, then Delete, then No, and leave the list.
    frontend.choose.side_effect = [0, 1, 0, CancelledByPlayerError]
    with pytest.raises(CancelledByPlayerError):
        await run_my_games(frontend, launcher)
    assert frontend.choose.call_count == 4
    for call in frontend.choose.call_args_list:
        assert "your files" in str(call)
        assert str(tmp_path) not in str(call)


async def test_a_club_game_that_cannot_be_opened_is_explained_with_no_path(frontend, disk_error):
    launcher = Mock(open_game=AsyncMock(side_effect=disk_error))
    await hall._open_game(frontend, launcher, SimpleNamespace(game="k3x9pq"))
    assert questions(frontend) == ["Cannot save your files: Disk full."]


async def test_a_review_of_a_failed_table_is_refused_with_no_path(frontend, launcher, disk_error):
    table = await launcher.play(TableConfig(first="sam"))
    controller = GameController(table, frontend)
    await table.close()
    table.check = Mock(side_effect=disk_error)
    with pytest.raises(AnthillError, match=r"^Cannot save your files: "):
        await controller.open_review()


def test_an_error_that_ends_the_visit_has_no_path(disk_error, tmp_path, capsys):
    exit_code = serve(
        visit=AsyncMock(side_effect=disk_error),
        tables=[],
        settings=Settings(),
        wants_plain=True,
        hidden_folder=str(tmp_path),
    )
    assert exit_code == 1
    assert capsys.readouterr().out == "Cannot save your files: Disk full.\n"
