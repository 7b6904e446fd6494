"""Most tools are run only by hand, so a rename in the source could break one unnoticed."""

import importlib
import os
import pkgutil
from unittest.mock import patch

import pytest

from tests import tools

# The libraries that tools import from the `bench` and `fuzz` extras.
OPTIONAL_LIBRARIES = {"atheris", "catanatron", "pyspiel"}
MODULES = [module.name for module in pkgutil.walk_packages(tools.__path__, "tests.tools.")]
TOOLS = [name for name in MODULES if name != __name__]


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_can_be_imported(name):
    try:
        with patch.dict(os.environ):  # the trainer sets a variable as it is imported
            module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name in OPTIONAL_LIBRARIES:
            pytest.skip(f"needs {error.name}")
        raise
    assert module.__name__ == name
