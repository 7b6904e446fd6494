"""A user's own bot, named on the command line as `module:Class`."""

import importlib
import json
import sys

import pytest

from tui.cli.levels import load_levels

BOTS = """
import anthill

class Good(anthill.Bot):
    def choose(self, view):
        return anthill.advise(view)

class Bad(anthill.Bot):
    def choose(self, view):
        return anthill.Pass()
"""
STUCK_BOT = """
import anthill, sys, threading

class Bot(anthill.Bot):
    def choose(self, view):
        print("thinking", file=sys.stderr)
        threading.Event().wait()
"""
SIMULATE = ("simulate", "--games", 2, "--rounds", 2, "--json")
# Like the `anthill` script and unlike `python -c`, this keeps the current folder off sys.path.
AS_INSTALLED = "import sys; sys.path.remove('')"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder. Whatever is imported from it is forgotten after the test."""
    folder = tmp_path / "bots"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    loaded_before = set(sys.modules)
    yield folder
    for name in sys.modules.keys() - loaded_before:
        if str(folder) in repr(getattr(sys.modules[name], "__spec__", None)):
            del sys.modules[name]


def load(level):
    return load_levels([level])[level]


@pytest.mark.parametrize("module", ["mine", "net", "tui", "anthill", "random", "sys", "__main__"])
def test_a_bot_plays_whatever_its_file_is_called(cli, folder, module):
    (folder / f"{module}.py").write_text(BOTS)
    done = cli(*SIMULATE, "--jobs", 1, "--bots", f"{module}:Good,easy")
    assert done.returncode == 0, done.stderr


def test_a_loaded_module_of_the_same_name_stays_in_place(folder):
    ours = sys.modules["net"]
    (folder / "net.py").write_text(BOTS)
    load("net:Good")
    assert sys.modules["net"] is ours


def test_an_installed_module_of_the_same_name_can_still_be_imported(folder, monkeypatch):
    monkeypatch.delitem(sys.modules, "tabnanny", raising=False)
    (folder / "tabnanny.py").write_text(BOTS)
    load("tabnanny:Good")
    assert not hasattr(importlib.import_module("tabnanny"), "Good")


def test_a_bot_may_be_in_a_package_named_like_a_loaded_one(folder):
    (folder / "net").mkdir()
    (folder / "net/__init__.py").touch()
    (folder / "net/errors.py").write_text(BOTS)
    (folder / "net/text.py").write_text("from .errors import Good")
    assert load("net.text:Good") is load("net.errors:Good")


def test_a_bot_may_import_the_file_beside_it(folder):
    (folder / "mine.py").write_text(BOTS)
    (folder / "net.py").write_text("from mine import Good")
    assert load("net:Good") is load("mine:Good")


def test_an_installed_bot_is_found_despite_a_folder_of_its_packages_name(folder):
    (folder / "anthill").mkdir()
    hard = load("hard")
    assert load(f"{hard.__module__}:{hard.__name__}") is hard


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_bot_named_like_a_loaded_module_plays_in_workers(anthill, folder, start_method):
    for module in ("net", "signal"):  # a spawned worker needs the real `signal` in order to start
        (folder / f"{module}.py").write_text(BOTS)
    prelude = f"{AS_INSTALLED}; import multiprocessing as m; m.set_start_method({start_method!r})"
    bots = "net:Good,signal:Good"
    done = anthill.run(*SIMULATE, "--jobs", 2, "--bots", bots, prelude=prelude, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["games"] == 2


def test_an_illegal_move_in_a_simulation_is_named(cli, folder):
    (folder / "mine.py").write_text(BOTS)
    done = cli(*SIMULATE, "--jobs", 1, "--bots", "easy,mine:Bad")
    assert done.returncode == 1
    assert "Pass is not possible" in done.stderr


def play(anthill, folder, bot):
    (folder / "net.py").write_text(BOTS)
    line = ("play", "--autoplay", bot, "--bots", bot, "--json", "--rounds", 2)
    return anthill.run(*line, prelude=AS_INSTALLED, cwd=folder)


def test_a_bot_plays_at_a_table_as_a_rival_and_as_autoplay(anthill, folder):
    done = play(anthill, folder, "net:Good")
    assert done.returncode == 0, done.stderr


def test_an_illegal_move_at_a_table_is_named(anthill, folder):
    done = play(anthill, folder, "net:Bad")
    assert done.returncode == 1
    assert "Pass is not possible" in done.stderr


def test_a_bot_that_never_answers_does_not_prevent_leaving(anthill, folder):
    (folder / "stuck.py").write_text(STUCK_BOT)
    game = anthill.robot("play", "--bots", "stuck:Bot", "--seed", 1)
    game.see("thinking")
    game.process.terminate()
    assert game.exit_code() == 0
