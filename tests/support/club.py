"""A club on loopback, and its members, through the real `ssh`."""

import json
import re
import subprocess
import time

from net.club import Club
from tests.support import ssh
from tests.support.commands import Process


def key_file(name):
    """Name a member's key. `ssh` cannot take a path with spaces in an option."""
    return f"{name.replace(' ', '-')}.key"


class Member(Process):
    """In plain mode, through a pipe."""

    read = 0  # how many lines have been looked at

    def hear(self, pattern):
        """Among the lines that came since the last one heard."""

        def found():
            lines = enumerate(self.out[self.read :], self.read + 1)
            return next(((n, m) for n, line in lines if (m := re.search(pattern, line))), None)

        self.read, match = self.until(found, 60)
        return match

    def say(self, line, pattern):
        self.read = len(self.out)
        self.type(f"{line}\n")
        return self.hear(pattern)

    def hall(self):
        """The list that it shows next."""
        self.hear("The hall")
        first = self.read - 1
        self.hear("Type a number")
        return "".join(self.out[first : self.read])

    def answer_prompts(self):
        """Take each proposed move that is waiting. True once back in the hall."""
        for line in self.out[self.read :]:
            if line.startswith("The hall"):
                return True
            self.read += 1
            if line.startswith("Enter to "):
                self.type("\n")
        return False

    def leave(self):
        self.type("quit\n")
        self.process.stdin.close()
        assert self.exit_code() == 0, self.text


def play_out(*members):
    deadline = time.monotonic() + 60
    while sum(member.answer_prompts() for member in members) < len(members):
        assert time.monotonic() < deadline, "\n=====\n".join(m.text[-800:] for m in members)
        time.sleep(0.01)


class OpenClub:
    def __init__(self, anthill, *flags, **how):
        self.anthill, self.port = anthill, 0
        self.files = Club(anthill.folder / "home/club")
        self.open(*flags, **how)

    def open(self, *flags, **how):
        self.server = self.anthill.start("club", "--ssh", self.port, "--json", *flags, **how)
        self.port = self.server.line("club")["port"]

    def call(self, name, key, *more, flags=()):
        where = "-p", self.port, "-l", name, "127.0.0.1"
        return ssh.client(self.anthill, key, *flags, *where, *more)

    def knock(self, name, typed="", key=""):
        """`key` is the name of one, or None for a client that has none. By default, their own."""
        argv = self.call(name, key_file(name) if key == "" else key, flags=["-T"])
        member = self.anthill.keep(Member(argv, None, subprocess.PIPE))
        member.type(typed)
        return member

    def enrol(self, name):
        """As if they had signed up on an earlier day, and had bots play at once."""
        key = ssh.new_key(self.anthill.folder / key_file(name))
        fingerprint = subprocess.check_output(["ssh-keygen", "-lf", key], text=True).split()[1]
        member = self.files.sign_up(name, fingerprint)
        self.files.home_of(member.number).settings.write_text("pace = 0")
        return member

    def come(self, name):
        if not self.files.named(name):
            self.enrol(name)
        member = self.knock(name)
        member.first_hall = member.hall()
        return member

    def terminal(self, name, size=(80, 24)):
        return self.anthill.in_terminal(self.call(name, key_file(name)), self.anthill.env(), size)

    def table(self, *names, rounds=None, bots=0):
        """They sit down to a game, in which the first hosts and moves first.

        With `rounds`, it is shorter than the preset's, and so is not rated.
        """
        host = self.come(names[0])
        hosts_home = self.files.home_of(self.files.named(names[0]).number)
        (hosts_home.data / "last-table.json").unlink(missing_ok=True)  # or Host would recall it
        host.say("host", "Wait for friends")
        host.type("blitz\n")
        if rounds:
            host.type(f"set rounds {rounds}\n")
        host.say(f"first {names[0]}", "goes first")
        guests = []
        for name in names[1:]:
            guests.append(guest := self.come(name))
            number = re.search(rf"(\d+)\. Join +{names[0]}", guest.first_hall)[1]
            guest.say(number, "Waiting for")
        host.type("bot easy\n" * bots)
        host.hear(f"Start with {len(names) + bots}")
        host.say("start", "^Game")
        return host, *guests

    def ladder(self):
        listed = self.anthill.call("club", "members", "--json").stdout.splitlines()
        return {row["name"]: row for row in map(json.loads, listed)}

    def records(self, pattern="*"):
        return sorted(self.files.homes.glob(f"{pattern}/games/*/*.anthill"))
