"""What some tests need from outside the project, and how they skip without it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def missing_tool(advice):
    """Skip for want of a tool, or fail where CI promised to install it."""
    (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(advice)


def reference_file(name):
    """A data file from the folder beside the checkout, which users don't have."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the reference data {name} is not beside this checkout")
    return path
