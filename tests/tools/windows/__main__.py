"""`./run windows [ARGUMENTS]`: set Wine up, and run checks.py with pytest, on loopback."""

import subprocess
import sys
from pathlib import Path

from tests.tools.windows import wine

if __name__ == "__main__":
    wine.set_up()
    checks = Path(__file__).with_name("checks.py")
    subprocess.call(["wineserver", "--persistent"], env=wine.environment())
    try:
        # Wine's services outlive the program that starts them, and would hold its pipes open.
        subprocess.call(["wineboot"], env=wine.environment(), stderr=subprocess.DEVNULL)
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", checks, *sys.argv[1:]]))
    finally:
        subprocess.call(["wineserver", "--kill"], env=wine.environment())
