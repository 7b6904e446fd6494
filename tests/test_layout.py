import ast
import subprocess
import sys

import pytest

from tests.support.commands import ROOT

WITH_IO = {"os", "sys", "io", "time", "socket", "asyncio", "pathlib", "subprocess", "threading"}
WITHOUT_IO = "link handshake node lobby peer noticeboard presence handover audit record keepers"


def imports(*paths):
    found = set()
    for node in (n for path in paths for n in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            found |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports hide the direction"
            found.add(node.module.partition(".")[0])
    assert found
    return found


def test_the_game_imports_only_itself_and_the_standard_library_without_io():
    allowed = sys.stdlib_module_names - WITH_IO | {"anthill"}
    assert imports(*(ROOT / "anthill").rglob("*.py")) <= allowed


def test_the_table_knows_nothing_of_the_player():
    assert not imports(*(ROOT / "net").rglob("*.py")) & {"tui", "tests", "textual", "rich"}


def test_only_the_screen_imports_textual():
    others = [path for path in (ROOT / "tui").rglob("*.py") if "screen" not in path.parts[-2:]]
    assert not imports(*others) & {"textual", "rich", "tests"}


@pytest.mark.parametrize("module", WITHOUT_IO.split())
def test_the_protocol_has_no_sockets_and_no_clock(module):
    assert not imports(ROOT / "net" / f"{module}.py") & WITH_IO - {"os"}  # os.urandom


def test_everything_but_the_unix_driver_and_the_gateway_imports_without_unix_calls():
    names = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for package in ("anthill", "net", "tui")
        for path in (ROOT / package).rglob("*.py")
    ]
    unix = ("tui.screen.driver", "tui.cli.guest", "tui.ssh.gateway", "tui.ssh.session")
    script = f"""if True:
        import asyncio, getpass, importlib, multiprocessing.connection, os, signal, sys
        import textual.app, zeroconf.asyncio  # these choose their own ways by platform
        import net.storage.lock  # and so does this; `mypy --platform win32` checks its other branch
        sys.modules.update(dict.fromkeys(["fcntl", "termios", "tty", "pty", "pwd", "resource"]))
        del signal.SIGHUP, signal.SIGWINCH, os.openpty, os.fork, os.getuid
        for name in {sorted(set(names).difference(unix))}:
            importlib.import_module(name)
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
