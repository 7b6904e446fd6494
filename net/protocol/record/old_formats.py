"""Support for game records (move logs) that were saved in file formats 1 to 3.

    format 2  added `TakeBack`, forks and `Settled`
    format 3  made a copy name all of its originals
    format 4  added dice chains, `Concession`, `Forfeit` and `Witnessed`

Most of that needs no code: a new field goes last and has a default, which the codec fills in. So
the terms of format 3 have no `chain_ends`, and such a game takes all of its dice from its seed.

One rule for old records is elsewhere, because every entry is checked against it. Up to format 3, a
seat whose player had conceded stayed in until it was next asked: see `Keepers.forbids`.
"""

from anthill.state import State


def pad_format_2_originals(named: list[str], fork_count: int) -> list[str]:
    """Return the ids of a copy's originals, with a `?` for each one that it does not name.

    A copy has one original for each fork, but in format 2 it named only its parent.
    """
    return named + ["?"] * (fork_count - len(named))


def is_witnessed_in_format_3(format_version: int, state: State) -> bool:
    """Tell whether a game ended in format 3 or earlier, so that every hand may be shown.

    Later formats mark that with a `Witnessed` item. These have none, and showed every hand as soon
    as the game had ended.
    """
    return format_version <= 3 and bool(state.winners)
