"""Deskhand as a user gets it: built as a wheel, and installed in an environment of its own."""

import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
_LEFT_OUT = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV")


@dataclass(frozen=True)
class Installed:
    wheel: Path
    folder: Path
    site_packages: Path

    def program(self, name):
        return self.folder / "bin" / name

    @property
    def variables(self):
        """Its path has its own programs alone, and so no Node."""
        kept = {key: value for key, value in os.environ.items() if key not in _LEFT_OUT}
        return kept | {"PATH": str(self.folder / "bin")}

    def run(self, name, *arguments, cwd):
        """Run `python` or `deskhand`, which must succeed, and give what it printed."""
        command = [self.program(name), *arguments]
        ran = subprocess.run(command, cwd=cwd, env=self.variables, capture_output=True, encoding="utf-8")
        assert ran.returncode == 0, ran.stderr
        return ran.stdout


def _needed(requirements, extra, found):
    """Each distribution that these requirements lead to, with each extra that is asked of it."""
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
            each = distribution(requirement.name)
            for wanted in ("", *requirement.extras):
                if (each.name, wanted) not in found:
                    found[each.name, wanted] = each
                    _needed(each.requires or (), wanted, found)
    return found


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    base = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", base], cwd=ROOT, check=True
    )
    return install_wheel_in(base)


def install_wheel_in(base):
    """The environment holds the wheel and what the wheel requires, with no extra and no development tool.

    To be quick and need no index, the requirements are linked from this environment; pip checks them.
    """
    (wheel,) = base.glob("*.whl")
    folder = base / "environment"
    venv.create(folder, symlinks=True)
    site_packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for each in _needed(project["dependencies"], "", {}).values():
        tops = {line.partition(",")[0].partition("/")[0] for line in each.read_text("RECORD").splitlines()}
        for top in tops - {"..", "__pycache__"}:
            if not (site_packages / top).exists():
                (site_packages / top).symlink_to(each.locate_file(top))
    result = Installed(wheel, folder, site_packages)
    pip = [sys.executable, "-m", "pip", "--python", result.program("python")]
    subprocess.run([*pip, "install", "-q", "--no-index", "--no-compile", wheel], check=True)
    return result
