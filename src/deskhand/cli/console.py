"""Styles, wrapping and tables, by Rich. `output` loads this when there is something to show."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from rich.status import Status

_UNWRAPPED_WIDTH = 10_000

Styled = tuple[str, str]
"""Text and a Rich style."""


def print_line(parts: Sequence[Styled], *, is_stderr: bool, end: str) -> None:
    _console(is_stderr).print(Text.assemble(*parts), soft_wrap=True, end=end)


def print_table(rows: Sequence[Sequence[Styled]], headings: Sequence[str]) -> None:
    from rich.table import Table

    cells = [[Text.assemble(cell) for cell in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    table = Table(box=None, pad_edge=False, show_header=bool(headings), header_style="dim")
    for index, width in enumerate(widths):
        table.add_column(headings[index] if headings else "", no_wrap=width < max(widths), overflow="fold")
    for row in cells:
        table.add_row(*row)
    console = _console(False)
    options = console.options if console.is_terminal else console.options.update_width(_UNWRAPPED_WIDTH)
    for segments in console.render_lines(table, options, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def status_line() -> Status:
    return _console(True).status("")


@cache
def _console(is_stderr: bool) -> Console:
    return Console(stderr=is_stderr, highlight=False, markup=False, emoji=False)
