"""Finding the processes below an SSH server that a test has started."""

import psutil


def fork_server(server):
    """Return the process that forks the visitors of this running command."""
    children = psutil.Process(server.process.pid).children()
    (found,) = [child for child in children if "forkserver" in " ".join(child.cmdline())]
    return found


def visitors(server):
    """Return the process of each guest or member."""
    return fork_server(server).children()


def has_ended(process):
    """Return whether a process has exited, even if nothing has reaped it yet."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
