"""Sentences about tables that cannot be reached."""

from types import SimpleNamespace

from net.session import Address, UnreachableError
from tui.text.network import describe_call_error, describe_search_errors

ADDRESS = Address("10.0.0.2", 7345)
QUESTION = "No table at 10.0.0.2:7345: No route to host. Are you on the same network"


def test_an_unreachable_table_in_the_list_names_the_bind_flag():
    browser = SimpleNamespace(errors=[UnreachableError(ADDRESS, "No route to host", "10.1.0.1")])
    assert describe_search_errors(browser) == [f"{QUESTION} (with --bind 10.1.0.1)?"]


def test_the_bind_flag_is_not_named_if_it_was_not_used():
    error = UnreachableError(ADDRESS, "No route to host", None)
    assert describe_call_error(error) == f"{QUESTION}?"
