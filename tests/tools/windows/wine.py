"""Windows' own CPython, from conda-forge, under Wine. It runs the checkout's source."""

import os
import shutil
import subprocess
import sys
import tomllib

from tests.support.commands import ROOT, Commands

FOLDER = ROOT / ".venv/windows"
PYTHON = FOLDER / "python"
_NEEDED = {"wine": "Debian's wine and wine64", "micromamba": "micromamba", "ld": "binutils"}
_WINE = {
    "WINEPREFIX": str(FOLDER / "prefix"),
    "WINEDEBUG": "-all",
    # No installers and no debugger; and Microsoft's C runtime, since numpy needs all of it.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=;ucrtbase=n,b",
    "DISPLAY": "",
}


def environment():
    """Return the environment variables for running a program under Wine."""
    return os.environ | _WINE


def _run(*argv):
    """Run a program quietly, and exit if it fails."""
    argv = [str(argument) for argument in argv]
    if subprocess.call(
        argv, env=environment(), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ):
        sys.exit(f"{argv[0]} failed: see its message above.")


def set_up():
    """Install Windows' Python and Anthill's dependencies, unless they are up to date."""
    missing = [package for program, package in _NEEDED.items() if not shutil.which(program)]
    if missing:
        sys.exit(f"This needs {', and '.join(missing)}, on x86-64 Linux.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    libraries = project["dependencies"]
    stamp = FOLDER / "libraries"
    if stamp.exists() and stamp.read_text() == str(libraries):
        return
    print(f"Setting up {FOLDER}; this happens once.", file=sys.stderr)
    shutil.rmtree(FOLDER, ignore_errors=True)
    conda = "micromamba", "create", "--yes", "--root-prefix", FOLDER / "mamba", "--prefix", PYTHON
    _run(*conda, "--platform=win-64", "--override-channels", "-c", "conda-forge", "python=3.13")
    pip = sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary=:all:"
    for_windows = "--platform=win_amd64", "--python-version=3.13"
    _run(*pip, *for_windows, "--target", PYTHON / "Lib/site-packages", *libraries)
    _run("wineboot", "--init")
    _run("winecfg", "-v", "win10")
    _fill_wines_gaps()
    _run("wineserver", "--wait")
    stamp.write_text(str(libraries))


def _fill_wines_gaps():
    """Wine 8 crashes in WMI, which Python can do without, and lacks cryptography's ProcessPrng."""
    (PYTHON / "DLLs/_wmi.pyd").unlink()
    exports = FOLDER / "random.def"
    exports.write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036")  # that is RtlGenRandom
    library = FOLDER / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
    _run("ld", "-mi386pep", "--shared", "--entry=0", "--output", library, exports)


class OnWindows(Commands):
    """Runs `anthill` commands with Windows' Python, under Wine."""

    def env(self, home="windows", **changes):
        return super().env(home, **_WINE, PYTHONDONTWRITEBYTECODE=None, **changes)

    def argv(self, args, on=None, prelude=None):
        return self.python(*super().argv(args, on, prelude)[1:])

    def python(self, *args):
        return ["wine", str(PYTHON / "python.exe"), *map(str, args)]
