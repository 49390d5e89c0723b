"""The library, installed from a wheel, away from the checkout."""

import shutil

from tests.library.test_example import EXAMPLE, shown_in_the_guide

WHAT_IS_THERE = """
import importlib.util, deskhand
print(deskhand.__file__, *map(importlib.util.find_spec, ["pytest", "claude_agent_sdk", "psycopg"]))
"""


def test_the_environment_has_the_typed_wheel_and_no_extra(installed, tmp_path):
    package = installed.site_packages / "deskhand"
    found = installed.run("python", "-c", WHAT_IS_THERE, cwd=tmp_path)
    assert found == f"{package / '__init__.py'} None None None\n"
    assert (package / "py.typed").exists()


def test_the_example_runs_from_the_wheel(installed, tmp_path):
    assert installed.run("python", shutil.copy(EXAMPLE, tmp_path), cwd=tmp_path) == shown_in_the_guide("text")
