"""The signals by which the SSH server tells a visitor's process about their connection."""

import signal

AWAY = signal.SIGURG  # the connection has gone quiet; a process that is starting ignores this
BACK = signal.SIGUSR1  # the connection is answering again
