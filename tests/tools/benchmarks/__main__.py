"""Run the benchmarks, and print their table: `./run bench [NAME...]`.

Each benchmark is a function that takes a `Commands` and yields rows of the table. Where a figure
is a ratio, its two sides take turns within one run.
"""

import os
import sys
import tempfile
from pathlib import Path

from tests.support.commands import Commands
from tests.tools.benchmarks import club, engine, gateway, looking_back, screen, table, waits

BENCHMARKS = {
    function.__name__: function
    for function in (
        engine.turns,
        engine.cores,
        engine.thinking,
        screen.launch,
        screen.keys,
        screen.memory,
        screen.late_keys,
        table.move,
        table.late_moves,
        table.found,
        table.rejoin,
        looking_back.saved_games,
        looking_back.answer,
        looking_back.review,
        waits.waits,
        gateway.ssh,
        club.club_hall,
        club.club_keys,
        club.club_lists,
    )
}


def main(names):
    unknown = set(names) - BENCHMARKS.keys()
    if unknown:
        sys.exit(f"No benchmark {', '.join(unknown)}: there are {', '.join(BENCHMARKS)}.")
    os.environ.update(ANTHILL_BIND="127.0.0.1", TERM="xterm-256color", LANG="C.UTF-8")
    print("| What | Anthill | Beside | Ratio | Target |\n|---|---|---|---|---|")
    for name in names or BENCHMARKS:
        # A club's members outlive it by a moment, and may still be saving.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            anthill = Commands(Path(folder))
            os.environ["ANTHILL_HOME"] = anthill.env()["ANTHILL_HOME"]
            try:
                for row in BENCHMARKS[name](anthill):
                    print("|", " | ".join(row), "|", flush=True)
            finally:
                anthill.close()


if __name__ == "__main__":
    main(sys.argv[1:])
