"""How the SSH server is told what to run for its visitors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VisitorProgram:
    """The names of the two modules that a visitor's process needs. The server imports neither."""

    preload_module: str  # the fork server imports it once, and it calls `prepare_fork_server`
    main_module: str  # its `main(ticket, wants_plain)` serves a visitor and returns the exit code
