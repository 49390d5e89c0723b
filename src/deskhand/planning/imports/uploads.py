"""A file that the person hands over, in place of one that is read from this machine's disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

UPLOAD: ContextVar[bytes | None] = ContextVar("upload", default=None)


@contextmanager
def uploading(content: bytes) -> Iterator[None]:
    """Within this, `import_tasks` takes its `file` as a mere name. The bytes are too many for an argument."""
    previous = UPLOAD.set(content)
    try:
        yield
    finally:
        UPLOAD.reset(previous)
