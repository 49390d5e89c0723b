"""Pack Deskhand and its Python into dist/Deskhand, for this system. `make desktop` runs this."""

import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

# Started by a double click it opens the window. With arguments it is the `deskhand` command.
LAUNCHER = """import sys
from deskhand.cli import main

sys.argv[1:] = sys.argv[1:] or ["desktop"]
main()
"""
# Commands, routes, destinations and migrations are found at run time, where the packer cannot see them.
WHOLE_PACKAGES = ("deskhand", "pytauri", "pytauri_wheel", "tzdata")

with tempfile.TemporaryDirectory() as scratch:
    launcher = Path(scratch, "launcher.py")
    launcher.write_text(LAUNCHER, encoding="utf-8")
    PyInstaller.__main__.run(
        [
            str(launcher),
            "--name=Deskhand",
            "--noconfirm",
            "--log-level=ERROR",
            f"--workpath={scratch}",
            f"--specpath={scratch}",
            "--recursive-copy-metadata=deskhand",
            "--copy-metadata=pytauri-wheel",
            *(f"--collect-all={package}" for package in WHOLE_PACKAGES),
            *(["--windowed"] if sys.platform == "darwin" else []),
        ]
    )
print(Path("dist", "Deskhand").resolve())
