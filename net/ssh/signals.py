"""The signals by which the SSH server tells a visitor's process about their connection."""

import signal

# The connection has gone quiet. SIGURG is ignored by default, so it cannot kill a process that has
# not yet installed its handler.
AWAY = signal.SIGURG
# The connection is answering again. preload.py has this signal ignored, for the same reason.
BACK = signal.SIGUSR1
