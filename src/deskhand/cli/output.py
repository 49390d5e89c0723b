"""Writing to the terminal. Titles and drafts come from agents too, so they are shown and never obeyed."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any, NoReturn

from rich.console import Console
from rich.table import Table
from rich.text import Text

# Escape sequences could redraw a preview, and direction overrides could reorder it.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNWRAPPED_WIDTH = 10_000

Part = str | tuple[str, str]
"""Text, or text and a Rich style."""


def styled(*parts: Part) -> Text:
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((_CONTROLS.sub("�", text.replace("\r\n", "\n")), style) for text, style in pairs))


def say(*parts: Part, end: str = "\n") -> None:
    _console(False).print(styled(*parts), soft_wrap=True, end=end)


def note(sentence: str) -> None:
    _console(True).print(styled((sentence, "dim")), soft_wrap=True)


def warn(sentence: str) -> None:
    _console(True).print(styled(("Warning: ", "yellow"), sentence), soft_wrap=True)


def complain(sentence: str) -> None:
    _console(True).print(styled(("Error: ", "bold red"), sentence), soft_wrap=True)


def fail(sentence: str) -> NoReturn:
    complain(sentence)
    sys.exit(1)


def show_table(rows: Iterable[Sequence[Part]], headings: Sequence[str] = ()) -> None:
    """Aligned columns, of which only the widest wraps."""
    cells = [[styled(cell) for cell in row] for row in rows]
    if not cells:
        return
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


def print_json(value: Any) -> None:
    """One line for a program, indented for a person. It is UTF-8 whatever the terminal's encoding."""
    text = json.dumps(value, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
    sys.stdout.flush()
    sys.stdout.buffer.write(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n")
    sys.stdout.flush()


def short_time(iso: str) -> str:
    """A result's date or time as `Fri 14 May 2027` or `Fri 14 May 2027 17:00`."""
    moment = datetime.fromisoformat(iso) if "T" in iso else date.fromisoformat(iso)
    return f"{moment:%a} {moment.day} {moment:%b %Y}" + (f" {moment:%H:%M}" if "T" in iso else "")


@cache
def _console(is_stderr: bool) -> Console:
    return Console(stderr=is_stderr, highlight=False, markup=False, emoji=False)
