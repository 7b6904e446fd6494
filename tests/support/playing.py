"""Players for tests: at real terminals, by the keys that the screen offers, and without one."""

import math
import re
import time

from anthill import Attack, Pass, advise

ASKING = re.compile(r"^ Enter (?!choose(?!  Tab)|back|done|start|join)\w+", re.MULTILINE)
# It matches no further than the sentence, since a row of the screen may cross several panes.
VERDICT = r"(\S+ wins|A draw between [^:\n]*): [^.\n]*\."
ENTER = "\x1b[24~\r"  # after F12, so that two in a row are not taken for a held key


def peaceful(view):
    """Return the advised move, unless it is an attack, so that the game lasts."""
    action = advise(view)
    return Pass() if isinstance(action, Attack) else action


def play(terminals, stop, seconds=60):
    """Press Enter once at each prompt, until `stop(terminal, text)` gives something."""
    deadline = time.monotonic() + seconds
    shown = {}  # each terminal's last text
    due = {}  # when its prompt will take a key
    while time.monotonic() < deadline:
        for terminal in terminals:
            terminal.settle(0.02)
            text = terminal.text()
            found = stop(terminal, text)
            if found:
                return found
            if text != shown.get(terminal):
                shown[terminal] = text
                due[terminal] = time.monotonic() + terminal.glance
            if ASKING.search(text) and time.monotonic() >= due[terminal]:
                due[terminal] = math.inf
                terminal.type(ENTER)
    raise AssertionError("\n".join(terminal.text() for terminal in terminals))


def play_until(terminals, pattern):
    """Play until a pattern shows, and return the terminal on which it did."""
    return play(terminals, lambda terminal, text: re.search(pattern, text) and terminal)


def finish(*terminals):
    """Play to the end, and return the verdict that all of them show."""
    play(terminals, lambda *_: all("Final score" in terminal.text() for terminal in terminals))
    verdicts = {terminal.see(VERDICT)[0] for terminal in terminals}
    assert len(verdicts) == 1, verdicts
    return verdicts.pop()


def skip_to_round(table, round_):
    """Have `normal` play every seat of a local game, until a round begins."""
    game = table.runtime.peer.record.game
    while game.state.round < round_:
        table.play(advise(game.view(game.state.asked)))
        table.check()
