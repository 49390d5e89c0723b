"""Conditions whose SQL is written once, since writing it takes far longer than a small query does."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

P = ParamSpec("P")

_LIST_LENGTHS = (0, 1, 4, 16, 64, 256)
_ONE = "one"

Shape = tuple[Callable[..., Any], tuple[int | str | None, ...], tuple[tuple[str, Any], ...]]
"""All that a condition's SQL depends on: its function, each value's length, and its keyword arguments."""


class Reusable(NamedTuple):
    """For `find`, `values`, `count` and `largest`. It cannot be combined with others by `&`, `|` or `~`."""

    build: Callable[..., Any]
    values: tuple[Any, ...]
    options: Mapping[str, Any]

    def written_out(self) -> Any:
        return self.build(*self.values, **self.options)

    def shape(self, prefix: str, parameters: dict[str, Any]) -> Shape | None:
        """Adds its values to the parameters. `None` if a list is too long for its SQL to be worth keeping."""
        lengths: list[int | str | None] = []
        for place, value in enumerate(self.values):
            if not isinstance(value, list):
                parameters[f"{prefix}_{place}"] = value
                lengths.append(None if value is None else _ONE)
            elif len(value) <= _LIST_LENGTHS[-1]:
                lengths.append(length := next(each for each in _LIST_LENGTHS if each >= len(value)))
                padded = value + value[-1:] * (length - len(value))
                parameters.update((f"{prefix}_{place}_{at}", item) for at, item in enumerate(padded))
            else:
                return None
        return self.build, tuple(lengths), tuple(self.options.items())


def reusable(build: Callable[P, Any]) -> Callable[P, Reusable]:
    """For a function that makes a condition which is asked for often.

    It is run with placeholders for its positional arguments, so it may only compare columns with those, see
    whether one `is None`, and give a list of strings to `in_`. Keyword arguments arrive as they are.
    """

    @wraps(build)
    def bound(*values: P.args, **options: P.kwargs) -> Reusable:
        return Reusable(build, values, options)

    return bound


def with_placeholders(shape: Shape, prefix: str) -> Any:
    from sqlalchemy import Text, bindparam

    def placeholder(name: str, length: int | str | None) -> Any:
        if isinstance(length, int):
            return [bindparam(f"{name}_{at}", "", Text) for at in range(length)]
        return length and bindparam(name, None)

    build, lengths, options = shape
    return build(*(placeholder(f"{prefix}_{at}", each) for at, each in enumerate(lengths)), **dict(options))
