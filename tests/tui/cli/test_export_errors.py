"""What `anthill games export` says of a path that cannot be written."""

import pytest

from tests.support.saved_games import saved


@pytest.mark.parametrize(
    ("path", "message"),
    [
        pytest.param("x" * 300, "File name too long", id="long"),
        ("loop", "Too many levels of symbolic links"),
        ("loop/x", "There is no folder loop."),
        ("newdir/", "There is no folder newdir."),
        ("newdir/x", "There is no folder newdir."),
    ],
)
async def test_an_export_that_cannot_be_written_says_why(cli, tmp_path, path, message):
    game = await saved(until=1)
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "loop").symlink_to("loop")
    done = cli("games", "export", game.game_id, path, cwd=folder)
    assert done.returncode == 1
    assert message in done.stderr
    assert [file.name for file in folder.iterdir()] == ["loop"]
