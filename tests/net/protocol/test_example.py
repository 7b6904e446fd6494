"""The example in the manual."""

import re

from tests.support.commands import ROOT


def test_two_nodes_play_a_whole_game_with_no_sockets(capsys):
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"(?s)```python\n(.*?)```", page)
    names = {}
    exec(example, names)
    ann = names["ann"].stage.record
    bob = names["bob"].stage.record
    assert ann.state.winners
    assert bob.state.winners == ann.state.winners
    assert set(bob.authors) == {0, 1}
    assert capsys.readouterr().out == f"Both hold the same {ann.length} entries.\n"
