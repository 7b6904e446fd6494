"""How the SSH server is told what to run for its visitors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VisitorProgram:
    """The names of the two modules that a visitor's process needs. The server imports neither."""

    # The module that the fork server imports once. It must call `prepare_fork_server`.
    preload_module: str
    # The module whose `main(ticket, wants_plain)` serves a visitor and returns the exit code.
    main_module: str
