"""What can be done with a desk's assets, wherever they are kept."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import IO, BinaryIO

from deskhand.text.image_names import is_image


class Assets(ABC):
    """Its paths are within the drafts folder, as `plain_path` gives them."""

    @abstractmethod
    def has(self, path: str) -> bool:
        """Whether a link to this path leads to something, be it a draft. Refuses one that may lead out."""

    @abstractmethod
    def paths(self, *, at: str = "") -> list[str]:
        """Of all that a link can lead to, drafts included. With `at`, those there, in any letter case."""

    @abstractmethod
    def others(self) -> list[str]:
        """A sentence for each thing that is there, but that `paths` cannot give."""

    @abstractmethod
    def open(self, path: str) -> BinaryIO:
        """A stream that can seek. Raises `OSError`, and `FileNotFoundError` where there is no such file."""

    @abstractmethod
    def add(self, path: str, content: IO[bytes]) -> bool:
        """False if something has that path already, since nothing is ever replaced."""

    @abstractmethod
    def unlisted(self, folder: str) -> list[str]:
        """What moves with a folder though `paths` leaves it out: hidden files, and empty folders."""

    @abstractmethod
    def move_all(self, folder: str, to: str, names: Iterable[str]) -> int:
        """Move these from one folder to another, if they are still there. Gives how many had to stay."""

    def images(self) -> list[str]:
        return sorted(path for path in self.paths() if is_image(path))
