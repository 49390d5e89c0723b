"""Where a desk is on this machine."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DeskFolder:
    """A service of the desk's executor, for the few tools that touch files."""

    path: Path
