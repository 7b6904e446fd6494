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
    "protocol/test_lockstep",
    "storage/test_seat",
    "protocol/test_lobby",
    "protocol/test_junk",
    "protocol/test_simulation",
)
# Pinned hashes would notice nearly any change to a rule, so they are left out.
TESTS = {
    "anthill": ["tests/anthill/rules", "--ignore=tests/anthill/rules/test_determinism.py"],
    "net": [f"tests/net/{name}.py" for name in _QUICKEST_FIRST],
}
BREAKS = {
    "anthill/phases/worker.py": [
        ("state.offers >= OFFERS_A_TURN", "state.offers > OFFERS_A_TURN"),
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
        ("if entry.author != writer", "if False"),
        ("(entry.index, entry.previous) != (self.length, self.heads[-1])", "False"),
        ("if chained and all(", "if all("),
        ("        self._phase_hashes.update(digest)\n", ""),
        ("if state.winners or self.length", "if self.length"),
        ("if self.terms.rules != RULES_VERSION", "if False"),
        ("self.is_local or forfeit.seat in self.seats_of(entry.author)", "True"),
        ("if not seats:", "if False:"),
    ],
    "net/protocol/record/keepers.py": [
        ("others if len(others) >= 2 else set()", "others"),
        ("agreed != keepers.voters(ousted)", "False"),
        ("note.claim == Vote(head, ousted or 0)", "True"),
        (" or note.claim.length > index", ""),
        ("keepers.absent.get(note.player) != note.claim.takeover", "False"),
        ("return not isinstance(action, Concede)", "return False"),
        (" or not leave.concede", ""),
        ("note.player == self.keeper(seat) and leave.length", "leave.length"),
        (" and leave.length == index + 1", ""),
    ],
    "net/protocol/lockstep/takeover.py": [
        (" and _epoch_at(said.epochs, index + 1) == epoch", ""),
        (" or len(undone) > 1", ""),
        ("_epoch_at(said.epochs, index + 1)", "said.epochs[-1][1]"),
        ("(writer, ousted) == (entry.author, record.authors[entry.index])", "True"),
    ],
    "net/protocol/lockstep/peer.py": [
        ("self.record.first_forged(new) is not None", "False"),
        ("self.storage.append([Rewound(record.length)])", "pass"),
        ("self.catching_up or self.desync_detector.desync or", "self.desync_detector.desync or"),
    ],
    "net/protocol/lockstep/desync.py": [("return alive or", "return True or")],
    "net/protocol/lockstep/gossip.py": [
        (" or (isinstance(note.claim, Vote) and not source)", ""),
        ("last[0].serial >= note.serial", "last[0].serial == note.serial"),
    ],
    "net/protocol/links/handshake.py": [
        ('_check_proof(link, link.welcome.key, message, b"answer")', "pass"),
        (" or now < self._next_guess", ""),
        (" or not stage.trusts(welcome)", ""),
    ],
    "net/protocol/lobby/guest.py": [
        ("if mine not in zip(terms.keys, terms.commitments, strict=True)", "if False")
    ],
    "net/protocol/record/file_format.py": [("zlib.crc32(size.to_bytes(4)) != size_sum or ", "")],
    "net/storage/seat.py": [
        ("if stored > self.incarnation", "if False"),
    ],
    "net/protocol/record/saving.py": [(" and self._stamp == self.stamp()", "")],
}


def has(name, old):
    return (ROOT / name).exists() and old in (ROOT / name).read_text(encoding="utf-8")


def noticed(name, old, new):
    with tempfile.TemporaryDirectory() as folder:
        for part in ("anthill", "net", "tui", "tests"):
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "pyproject.toml", folder)
        source = (ROOT / name).read_text(encoding="utf-8")
        Path(folder, name).write_text(source.replace(old, new, 1), encoding="utf-8")
        argv = [
            sys.executable,
            "-m",
            "pytest",
            "-xq",
            "-k",
            "not planted",
            *TESTS[name.split("/")[0]],
        ]
        code = subprocess.run(argv, cwd=folder, capture_output=True, timeout=600).returncode
    assert code in (0, 1), f"the tests could not run with {new!r} in {name}"
    if not code:
        print(f"Unnoticed in {name}: {old!r}", flush=True)
    return bool(code)


if __name__ == "__main__":
    part = "".join(sys.argv[1:])
    breaks = [(name, *pair) for name, pairs in BREAKS.items() if part in name for pair in pairs]
    if stale := [f"{name} no longer has {old!r}" for name, old, _ in breaks if not has(name, old)]:
        sys.exit("\n".join(["Bring BREAKS up to date:", *stale]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda one: noticed(*one), breaks))
    print(f"{sum(results)} of {len(results)} breaks were noticed.")
    sys.exit(not all(results))
