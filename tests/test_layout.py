"""Each folder may import only what lies below it, and nothing imports in a circle."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.support.commands import ROOT

# `net` or `tui` alone stands for the modules at its top.
WIRE = "anthill net net.protocol.wire"
RECORD = f"{WIRE} net.protocol.record"
LINKS = f"{RECORD} net.protocol.links"
LOCKSTEP = f"{LINKS} net.protocol.lockstep"
DOOR = "anthill net net.session net.club"
WORDS = f"{DOOR} tui.text"
FRONT_END = f"{WORDS} tui tui.console tui.prompts tui.flows"
MAY_IMPORT = {
    "anthill": "",
    "net": "",
    "net.protocol": "",
    "net.protocol.wire": "anthill net",
    "net.protocol.record": WIRE,
    "net.protocol.links": RECORD,
    "net.protocol.lockstep": LINKS,
    "net.protocol.lobby": LOCKSTEP,
    "net.storage": LOCKSTEP,
    "net.lan": LINKS,
    "net.session": f"{LOCKSTEP} net.protocol.lobby net.storage net.lan",
    "net.club": f"{LOCKSTEP} net.protocol.lobby net.storage net.lan net.session",
    "net.ssh": f"{DOOR} net.storage.files net.lan.nearby net.lan.tcp",
    "tui": "anthill net net.storage.files net.ssh.program",
    "tui.text": DOOR,
    "tui.console": WORDS,
    "tui.prompts": WORDS,
    "tui.flows": f"{FRONT_END} net.ssh net.storage.files",
    "tui.jsonl": FRONT_END,
    "tui.plain": FRONT_END,
    "tui.screen": FRONT_END,
    # The doctor tries this machine's sockets, and the log file needs a private folder.
    "tui.cli": f"{FRONT_END} tui.jsonl tui.plain tui.screen net.ssh net.lan net.storage.files",
    "tui.visitor": f"{FRONT_END} tui.cli net.ssh net.storage.files",
    "tui.__main__": "tui.cli",
}
WITH_IO = {"os", "sys", "io", "time", "socket", "asyncio", "pathlib", "subprocess", "threading"}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("anthill", "net", "tui")
    for path in (ROOT / package).rglob("*.py")
}


def nodes(module):
    return ast.walk(ast.parse(SOURCES[module].read_bytes()))


def imports(module):
    """Wherever they stand: at the top, in a function, or under TYPE_CHECKING."""
    found = set()
    for node in nodes(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports hide the direction"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in SOURCES else node.module for name in names}
    return found


IMPORTS = {module: imports(module) for module in SOURCES}
OURS = {module: names & SOURCES.keys() for module, names in IMPORTS.items()}


def folder_of(module):
    while module not in MAY_IMPORT:
        module = module.rpartition(".")[0]
    return module


def inside(package):
    return [module for module in SOURCES if f"{module}.".startswith(f"{package}.")]


def libraries(modules):
    return {name.partition(".")[0] for module in modules for name in IMPORTS[module] - OURS[module]}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_what_it_may(folder):
    allowed = {folder, *MAY_IMPORT[folder].split()}
    modules = [module for module in SOURCES if folder_of(module) == folder]
    assert modules
    for module in modules:
        assert not {name for name in OURS[module] if not allowed & {name, folder_of(name)}}, module


def test_every_folder_of_net_and_tui_has_its_rule():
    packages = {name for name, path in SOURCES.items() if path.name == "__init__.py"}
    assert {name for name in packages if folder_of(name) in ("net", "tui")} == {"net", "tui"}


def circle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_nothing_imports_in_a_circle():
    assert circle({"a": {"b"}, "b": {"a"}})
    assert not circle(OURS)
    assert not circle({name: set(rule.split()) - {name} for name, rule in MAY_IMPORT.items()})


def test_front_ends_keep_to_the_door():
    for module in inside("tui"):
        imported = OURS[module] - {"net.club.service"}
        inner = {name for name in imported if name.startswith(("net.session.", "net.club."))}
        assert not inner, module


def test_the_game_imports_only_the_standard_library_without_io():
    modules = set(inside("anthill")) - {"anthill.bots.expert.network"}  # numpy, and its weights
    assert libraries(modules) <= sys.stdlib_module_names - WITH_IO


def test_only_the_screen_imports_textual():
    assert not libraries(SOURCES.keys() - set(inside("tui.screen"))) & {"textual", "rich", "tests"}


def test_the_protocol_has_no_sockets_no_clock_and_no_files():
    assert not libraries(inside("net.protocol")) & WITH_IO - {"os"}
    borrowed = {name for module in inside("net.protocol") for name in OURS[module]}
    assert not libraries(borrowed) & WITH_IO - {"os", "sys"}  # errors are worded by platform
    for module in inside("net.protocol"):
        for node in nodes(module):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "os":
                assert node.attr == "urandom", module
            assert getattr(node, "id", "") != "open", module


@pytest.mark.slow
def test_everything_but_the_unix_driver_and_the_gateway_imports_without_unix_calls():
    names = SOURCES.keys()
    unix = {
        "tui.screen.driver",
        "tui.screen.windows_driver",  # this needs Windows itself
        *inside("tui.visitor"),
        *inside("net.ssh"),
    }
    script = f"""if True:
        import asyncio, psutil, getpass, importlib, multiprocessing.connection, os, signal, sys
        import textual.app, zeroconf.asyncio  # these choose their own ways by platform
        for name in {inside("net.storage")}:  # `mypy --platform win32` checks their other branches
            importlib.import_module(name)
        sys.modules.update(dict.fromkeys(["fcntl", "termios", "tty", "pty", "pwd", "resource"]))
        del signal.SIGHUP, signal.SIGWINCH, os.openpty, os.fork, os.getuid
        for name in {sorted(set(names).difference(unix))}:
            importlib.import_module(name)
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
