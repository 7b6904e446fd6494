"""Typing an answer at a club's door."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from net.ssh.line_editor import MAX_ANSWER_LENGTH, LineEditor
from tests.support.club import OpenClub
from tests.support.terminal import LEFT, RIGHT, UP

CTRL_U = "\x15"
CTRL_W = "\x17"
BACKSPACE = "\x7f"
HOME = "\x1b[H"
DELETE = "\x1b[3~"
PAGE_UP = "\x1b[5~"
CTRL_LEFT = "\x1b[1;5D"


def answer(keys, secret=False, terminal_type="xterm", width=80):
    """Type the keys and Enter. Return the answer, and all that was shown."""
    shown = []
    editor = LineEditor(shown.append, terminal_type, width)
    editor.begin("Code: ", secret)
    for byte in keys.encode():
        editor.feed(bytes([byte]))
    return editor.feed(b"\r"), "".join(shown)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (f"wrong{CTRL_U}right", "right"),
        (f"one two {CTRL_W}three", "one three"),
        (f"one two{LEFT}{CTRL_W}", "one o"),
        (f"sé🐜{BACKSPACE}{BACKSPACE}o", "so"),
        (f"ac{LEFT}b{RIGHT}d", "abcd"),
        (f"xab{HOME}{DELETE}", "ab"),
        (f"a{UP}{PAGE_UP}{CTRL_LEFT}b", "ab"),
        ("a\x1bb\x1b", "ab"),
        ("x" * 1000, "x" * MAX_ANSWER_LENGTH),
    ],
)
def test_editing_keys(keys, expected):
    assert answer(keys)[0] == expected


@pytest.mark.parametrize("key", ["\x03", "\x04"])
def test_ctrl_c_and_ctrl_d_give_up(key):
    with pytest.raises(EOFError):
        answer(key)


def test_a_secret_is_never_shown():
    _, shown = answer(f"xyz{LEFT}{LEFT}é{CTRL_W}\x12", secret=True)
    assert shown.startswith("Code: ***")
    assert not set("xyzé") & set(shown)


def test_a_dumb_terminal_gets_no_escape_sequences():
    _, shown = answer(f"abc{LEFT}{BACKSPACE}{CTRL_U}", terminal_type="dumb")
    assert "\x1b" not in shown


KEYS = ["a", " ", "蟻", LEFT, RIGHT, HOME, DELETE, BACKSPACE, CTRL_U, CTRL_W, "\x05", "\x12"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(KEYS)), st.sampled_from(["xterm", "dumb"]), st.integers(0, 9))
def test_any_keys_give_an_answer_in_a_window_of_any_width(keys, terminal_type, width):
    assert answer("".join(keys), terminal_type=terminal_type, width=width)[0] is not None


def test_a_code_is_corrected_with_the_usual_keys(anthill, needs):
    needs("ssh")
    club = OpenClub(anthill)
    code = club.enrol("ann").code
    ann = anthill.in_terminal(club.call("ann", None), anthill.env())
    ann.see("code:")
    ann.type(f"wrong{CTRL_U}oops{CTRL_W}{code[:-2]}{code[-1]}x{BACKSPACE}{LEFT}{code[-2]}")
    ann.see(r"code: \*{14} ")
    ann.type("\r")
    ann.see("The hall")


@pytest.mark.parametrize("width", [1, 7, 8])
def test_a_wide_character_fits_after_a_prompt_that_fills_a_dumb_terminal(width):
    assert answer(f"蟻a{LEFT}{LEFT}{RIGHT}蟻", terminal_type="dumb", width=width)[0] == "蟻蟻a"
