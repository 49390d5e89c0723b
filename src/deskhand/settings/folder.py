"""Where a desk is on this machine."""

from dataclasses import dataclass
from pathlib import Path

from deskhand.settings.values import Settings


@dataclass(frozen=True)
class DeskFolder:
    """A service of the desk's executor, for the few tools that touch files."""

    path: Path

    def drafts(self, settings: Settings) -> Path:
        return Path(settings.drafts_folder) if settings.drafts_folder else self.path / "drafts"
