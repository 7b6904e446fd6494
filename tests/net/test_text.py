"""Cleaning up players' names and text."""

import pytest

from net.text import clean_name, make_printable, unique_name


@pytest.mark.parametrize("name", ["蟻の女王", "نملة", "Zoë", "[/bold]", "../..", "👩‍🌾"])
def test_names_in_any_script_are_kept(name):
    assert clean_name(name) == name


def test_nothing_that_steers_a_terminal_is_kept():
    assert make_printable("a\x1b[2J\x07\x9b\u202e\u2028\udcffb") == "a?[2J??? ?b"


def test_a_numbered_name_still_fits():
    assert unique_name("x" * 20, ["X" * 20]) == "x" * 17 + " 2"
