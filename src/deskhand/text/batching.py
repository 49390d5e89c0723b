"""Taking a long run of texts a bounded part at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T], size_of: Callable[[T], int], most_items: int, most_characters: int
) -> Iterator[list[T]]:
    """A batch ends with the item that fills it, so it may pass `most_characters` by that one."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most_items or size > most_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
