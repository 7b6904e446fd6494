"""What a visitor's process is told of their terminal."""

from net.ssh.session import visitor_environment


def test_only_variables_that_describe_the_terminal_are_passed_on():
    sent = {b"NO_COLOR": b"1", b"PYTHONPATH": b"x", b"ANTHILL_HOME": b"x", b"SSH_AUTH_SOCK": b"x"}
    expected = {"TERM": "screen", "NO_COLOR": "1", "LANG": "C.UTF-8"}
    assert visitor_environment("screen", sent) == expected


def test_a_value_that_could_name_a_path_is_dropped():
    assert "LC_ALL" not in visitor_environment("xterm", {b"LC_ALL": b"../x"})


def test_a_client_with_no_terminal_is_dumb_whatever_it_sends():
    assert visitor_environment(None, {b"TERM": b"xterm"})["TERM"] == "dumb"
