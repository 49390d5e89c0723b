"""How long a value is as JSON, and how much of it fits into a result."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

# Claude Code moves a result of more than 50,000 characters to a file, where a model may never read it.
MAX_RESULT_CHARACTERS = 45_000
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def json_size(value: Any) -> int:
    """In characters, with a space after each separator, as the most generous surface writes it."""
    return len(_as_json(value))


def count_within(items: Sequence[Any], size: int) -> int:
    """How many of a list's first items, or of a text's first characters, take at most `size` as JSON."""
    counts = range(1, min(len(items), size) + 1)
    if json_size(items[: len(counts)]) <= size:
        return len(counts)
    return bisect_right(counts, size, key=lambda count: json_size(items[:count]))
