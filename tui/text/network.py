"""Sentences about tables that cannot be reached."""

from net.session import Browser, UnreachableError


def describe_call_error(error: Exception) -> str:
    """Return why connecting to a table failed, naming --bind if that may be the cause."""
    if isinstance(error, UnreachableError) and error.bind:
        return error.with_aside(f"with --bind {error.bind}")
    return str(error)


def describe_search_errors(browser: Browser) -> list[str]:
    """Return the reasons why a table that the player expects may be missing from the list."""
    return [describe_call_error(error) for error in browser.errors]
