"""What players are told and asked, where a table's lock is not what they expect."""

from tests.support.screen import screen


def open_table(anthill, *flags):
    host = anthill.robot("host", "--port", 0, "--name", "ann", *flags, home="ann")
    return f"127.0.0.1:{host.line('hosting')['port']}"


def test_a_script_with_a_password_is_not_seated_at_an_open_table(anthill):
    table = open_table(anthill)
    for mode in (["--plain"], ["--json", "--watch"]):
        done = anthill.run("join", table, *mode, ANTHILL_PASSWORD="sesame")
        assert done.returncode == 1 and "this table has none" in done.stderr


def test_a_person_is_asked_and_may_join_anyway(anthill):
    guest = anthill.terminal("join", open_table(anthill), "--plain", ANTHILL_PASSWORD="sesame")
    guest.see("this table has none(?s:.*)Enter for 1")
    guest.type("join\r")
    guest.see("Waiting for ann to start")


def test_a_script_is_told_of_a_fixed_seed(anthill):
    table = open_table(anthill, "--seed", 1, "--players", 2, "--rounds", 1)
    assert "fixed the seed" in anthill.run("join", table, "--json", "--autoplay", "easy").stderr


def test_the_plain_lobby_lists_every_preset_and_puts_out_a_watcher(anthill):
    host = anthill.terminal("host", "--plain", "--port", 0, size=(160, 40))
    host.see("first NAME, classic, quick, fair")
    address = host.see(r"join (127\S+)")[1]
    watcher = anthill.start("join", address, "--watch", "--json", "--name", "eve")
    host.see("eve is watching")
    host.type("remove eve\r")
    assert watcher.exit_code() == 1 and "removed you" in watcher.text


async def test_the_screen_puts_out_a_watcher(anthill):
    async with screen("host") as seen:
        address = (await seen.see(r"join (127\S+)"))[1]
        watcher = anthill.start("join", address, "--watch", "--json", "--name", "eve")
        await seen.see("eve is watching")
        await seen.press("w")
        await seen.see("Put out which watcher")
        await seen.press("enter")
        await seen.see("eve stopped watching")
    assert watcher.exit_code() == 1 and "removed you" in watcher.text
