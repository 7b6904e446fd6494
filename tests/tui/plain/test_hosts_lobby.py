"""The host's lobby in plain mode."""


def test_the_lobby_lists_every_preset_and_puts_out_a_watcher(anthill):
    host = anthill.terminal("host", "--plain", "--port", 0, size=(160, 40))
    host.see("first NAME, classic, fair, blitz, duel")
    address = host.see(r"join (127\S+)")[1]
    watcher = anthill.start("join", address, "--watch", "--json", "--name", "eve")
    host.see("eve is watching")
    host.type("remove eve\r")
    assert watcher.exit_code() == 1
    assert "removed you" in watcher.text
