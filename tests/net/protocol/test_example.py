"""The example in the manual."""

import re

from tests.support.commands import ROOT


def test_two_nodes_play_a_whole_game_with_no_sockets(capsys):
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"(?s)```python\n(.*?)```", page)
    exec(example, names := {})
    ann, bob = (names[name].stage.record for name in ("ann", "bob"))
    assert ann.state.winners and bob.state.winners == ann.state.winners
    assert set(bob.authors) == {0, 1}
    assert capsys.readouterr().out == f"Both hold the same {ann.length} entries.\n"
