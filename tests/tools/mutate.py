"""Break the source in one place at a time: `python -m tests.tools.mutate [PART OF A PATH]`.

It works on a copy, and prints each break that the quick tests do not notice.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.commands import ROOT

_QUICKEST_FIRST = (
    "protocol/test_guards",
    "protocol/lockstep/test_peer",
    "storage/test_seat",
    "protocol/lobby/test_lobby",
    "protocol/lockstep/test_concessions",
    "protocol/test_junk",
    "protocol/test_simulation",
)
# Pinned hashes would notice nearly any change to a rule, so they are left out.
TESTS = {
    "anthill": ["tests/anthill/rules", "--ignore=tests/anthill/rules/test_determinism.py"],
    "net": [f"tests/net/{name}.py" for name in _QUICKEST_FIRST],
}
# For each file, pairs of some text in it and what to put in its place.
BREAKS = {
    "anthill/phases/worker.py": [
        ("state.offers >= MAX_OFFERS_PER_TURN", "state.offers > MAX_OFFERS_PER_TURN"),
        ("len(action.cards) != excess", "len(action.cards) < excess"),
        ("payment is None or not deal.paid_by(payment)", "payment is None"),
        ("    state.check_holds(state.turn, action.cards)\n", ""),
        ("state.called = True", "pass"),
    ],
    "anthill/phases/event.py": [
        ("if not state.yard.slab >> square & 1", "if True"),
        ("state.options.grace and ", ""),
        ("state.draw(seat, covered.bit_count())", "state.draw(seat, 1)"),
        (
            "state.rain = state.turn",
            "state.rain = state.turn if state.rain is None else state.rain",
        ),
        ("for seat in state.living():", "for seat in range(len(state.colonies)):"),
    ],
    "anthill/phases/fight.py": [
        ("card.level > ants", "card.level >= ants"),
        ("if state.colonies[rival].hand:", "if any(c >= 30 for c in state.colonies[rival].hand):"),
        ("state.winners or not state.ants[state.attack.source]", "state.winners"),
        ("sources.count(source) > state.ants[source]", "False"),
        ("if target not in NEIGHBOURS[source]", "if False"),
    ],
    "anthill/phases/nest.py": [
        ("max(0, card.level - RAIN_PENALTY)", "card.level - RAIN_PENALTY"),
        ("placed != brood", "placed > brood"),
        ("0 <= tokens[kind] <= owned", "tokens[kind] <= owned"),
        ("state.occupied() | state.yard.slab)", "state.occupied())"),
    ],
    "anthill/phases/scout.py": [("food[square] = 0", "pass")],
    "anthill/ending.py": [
        ("(len(squares), sum(state.ants[square] for square in squares))", "(len(squares), 0)"),
        ("living or fallen", "living or fallen[:1]"),
    ],
    "anthill/view.py": [
        ("state.offer if may_see_offer else None", "state.offer"),
        ("event._replace(payment=None)", "event"),
    ],
    "net/protocol/record/chain.py": [
        ("if entry.state_digest != self.state_digests[-1]", "if False"),
        ("if entry.author != authorisation.writer", "if False"),
        ("entry.index != self.length or entry.previous != self.heads[-1]", "False"),
        ("if is_unbroken and all(", "if all("),
        ("        self._phase_hashes.update(digest)\n", ""),
        ("if self.state.winners:", "if False:"),
        ("if self.terms.rules != RULES_VERSION", "if False"),
        ("self.is_local or forfeit.seat in self.seats_of(author)", "True"),
        ("if not seats:", "if False:"),
    ],
    "net/protocol/record/keepers.py": [
        ("if len(others) < _MIN_VOTERS", "if False"),
        (" and agreed == self.voters(player)", ""),
        ("note.claim == Vote(head, player)", "True"),
        (" or leave.length > index", ""),
        ("self.absent.get(player) != back.takeover", "False"),
        ("return not isinstance(action, Concede)", "return False"),
        (" or not leave.concede", ""),
        ("note.player == self.keeper(seat) and leave.length", "leave.length"),
        (" and leave.length == index + 1", ""),
    ],
    "net/protocol/lockstep/takeover.py": [
        (" and _epoch_at(claim.epochs, length_after) == epoch_after", ""),
        ("len(undone_authors) > 1 or ", ""),
        ("_epoch_at(claim.epochs, length_after)", "claim.epochs[-1][1]"),
        ("if authorisation.writer == entry.author and", "if True or"),
    ],
    "net/protocol/lockstep/peer.py": [
        ("self.record.first_forged(new_entries) is not None", "False"),
        ("self.storage.append([Rewound(record.length)])", "pass"),
        ("return self.catching_up or ", "return "),
    ],
    "net/protocol/lockstep/desync.py": [("if record.living_seats_of(player) or", "if True or")],
    "net/protocol/lockstep/gossip.py": [
        ("Leave | Vote", "Leave"),
        ("previous.note.serial >= note.serial", "previous.note.serial == note.serial"),
    ],
    "net/protocol/links/handshake.py": [
        ("_check_proof(link, link.welcome.key, message, _LISTENER_CONTEXT)", "pass"),
        (" or now < self._next_guess_at", ""),
        (" or not stage.trusts(welcome)", ""),
    ],
    "net/protocol/lobby/guest.py": [("commitments.get(public) != self._commitment()", "False")],
    "net/protocol/record/file_format.py": [("_checksum_of_size(size) != size_checksum or ", "")],
    "net/storage/seat.py": [
        ("if stored > self.incarnation", "if False"),
    ],
    "net/protocol/record/saving.py": [(" and self._last_stamp == self.stamp()", "")],
}


def is_in_source(path, text):
    return (ROOT / path).exists() and text in (ROOT / path).read_text(encoding="utf-8")


def is_noticed(mutation):
    """Make one break in a copy of the project, and tell whether any test then fails."""
    path, old, new = mutation
    package = path.split("/")[0]
    command = [sys.executable, "-m", "pytest", "-xq", "-k", "not planted", *TESTS[package]]
    with tempfile.TemporaryDirectory() as folder:
        for part in ("anthill", "net", "tui", "tests"):
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "pyproject.toml", folder)
        source = (ROOT / path).read_text(encoding="utf-8")
        Path(folder, path).write_text(source.replace(old, new, 1), encoding="utf-8")
        code = subprocess.run(command, cwd=folder, capture_output=True, timeout=600).returncode
    assert code in (0, 1), f"the tests could not run with {new!r} in {path}"
    if code == 0:
        print(f"Unnoticed in {path}: {old!r}", flush=True)
    return code != 0


def main():
    wanted = "".join(sys.argv[1:])
    mutations = []
    for path, replacements in BREAKS.items():
        if wanted in path:
            mutations += [(path, old, new) for old, new in replacements]
    stale = [
        f"{path} no longer has {old!r}" for path, old, _ in mutations if not is_in_source(path, old)
    ]
    if stale:
        sys.exit("\n".join(["Bring BREAKS up to date:", *stale]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(is_noticed, mutations))
    print(f"{sum(results)} of {len(results)} breaks were noticed.")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
