"""Plain mode from end to end, in real processes."""


def test_a_whole_game_with_lobby_chat_and_replay(anthill):
    seat = ("--plain", "--port", 0, "--pace", 0)
    rules = ("--rounds", 2, "--seed", 3)
    host = anthill.start("host", *seat, *rules, "--name", "ann", typing=True)
    address = host.see("by address").split()[-1]
    guest = anthill.start("join", address, *seat, "--name", "bob", typing=True)
    host.see("2 of 4 seats")
    guest.type("SAY  Hello there\n")
    host.see("bob: Hello there")
    host.type("bot clever\n Bot EASY\nquick\nfirst BOB\nstart\nboard\nlook a1\n")
    host.type("\n" * 40)
    guest.type("\n" * 40)
    assert host.exit_code() == 0
    assert guest.exit_code() == 0
    verdict = host.see(" wins: ")
    assert verdict in guest.text
    assert "\x1b" not in host.text
    assert "level: random, easy" in host.text
    assert "Round 1: bob" in guest.text

    record = guest.see("anthill replay").split()[-1]
    replay = anthill.run("replay", record, "--plain", typed="round\nback\nend\nboard\nquit\n")
    assert "Formica's hand: Forage" in replay.stdout
    assert verdict in replay.stdout


def test_the_menu_and_the_tutorial_on_a_dumb_terminal(anthill):
    terminal = anthill.terminal(TERM="dumb")
    terminal.see("1. Tutorial")
    terminal.type("TUT\r")
    terminal.see("You are Red")
    terminal.type("\x04")
    assert terminal.exit_code() == 0


def test_at_a_terminal_the_lobby_sets_everything_and_warns_of_a_long_game(anthill):
    host = anthill.terminal("host", "--plain", "--port", 0, "--bots", "easy,easy", size=(200, 60))
    host.see("Type set to list")
    host.type("set march on\rset timer 30\rset seat2 hard\rset password\r")
    host.see("just Enter for none")
    host.type("sesame\rset\rstart\r")
    host.see(r"(?s)timer: 30.*march: on.*seat2: hard.*password: set.*3 hours. Type short")
    host.type("short\r")
    host.see("[12]. rounds, march")
    assert b"sesame" not in host.raw


def test_a_pipe_can_start_a_game_from_the_menu(anthill):
    done = anthill.run("--plain", typed="play\n\nquit\n")
    assert "The lobby of game" in done.stdout
    assert "Type help for the commands" in done.stdout
