"""The rules of NoteAtom, Mowen's format. Its API accepts some trees that its app then cannot open."""

import re
from collections.abc import Iterator
from typing import Any

Atom = dict[str, Any]

ID = r"[\w.-]{1,200}"
"""Of a note or a file."""

_FIELDS = {"type": str, "text": str, "content": list, "marks": list, "attrs": dict}
_OF_TEXT = ("paragraph", "quote", "codeblock")
_ID_ATTRIBUTES = {"image": "uuid", "audio": "audio-uuid", "pdf": "uuid", "note": "uuid"}
_MARKS = ("bold", "highlight", "link", "code")
_FILE_NAME = re.compile(r"\S+\.(?:png|jpe?g|gif|webp)", re.IGNORECASE)


def problems_in(note: Any) -> list[str]:
    """A sentence for each rule that is broken, so none for a note that can be sent."""
    if malformed := list(_shape_problems(note)):
        return malformed
    if note["type"] != "doc":
        return ["The root is not a doc."]
    blocks = note.get("content", [])
    return [*_spacing_problems(blocks), *(problem for block in blocks for problem in _block_problems(block))]


def is_file_name(caption: str) -> bool:
    return bool(_FILE_NAME.fullmatch(caption))


def _shape_problems(atom: Any) -> Iterator[str]:
    if not (isinstance(atom, dict) and "type" in atom):
        yield "A node has no type."
    elif wrong := [name for name, value in atom.items() if not isinstance(value, _FIELDS.get(name, ()))]:
        yield f"A node's {wrong[0]} is unknown or of the wrong type."
    else:
        if not all(isinstance(value, str) for value in atom.get("attrs", {}).values()):
            yield "An attribute is not a string."
        for inner in (*atom.get("content", ()), *atom.get("marks", ())):
            yield from _shape_problems(inner)


def _spacing_problems(blocks: list[Atom]) -> Iterator[str]:
    spacers = [block["type"] == "paragraph" and not block.get("content") for block in blocks]
    if spacers and spacers != [False, True] * (len(spacers) // 2) + [False]:
        yield "Blocks are not exactly one empty paragraph apart, with none at either end."


def _block_problems(block: Atom) -> Iterator[str]:
    kind, content, attrs = block["type"], block.get("content", []), block.get("attrs", {})
    if "text" in block or "marks" in block:
        yield f"A {kind} at the top level has text or marks of its own."
    if kind in _OF_TEXT:
        if kind == "codeblock" and (len(content) != 1 or content[0].get("marks")):
            yield "A codeblock does not hold exactly one plain text."
        for inner in content:
            yield from _text_problems(inner, kind)
    elif kind in _ID_ATTRIBUTES:
        if content:
            yield f"A node of type {kind} has content."
        if not re.fullmatch(ID, attrs.get(_ID_ATTRIBUTES[kind], "")):
            yield f"A node of type {kind} has no id of Mowen's."
        if attrs.get("align", "center") not in ("left", "center", "right"):
            yield "An alignment is unknown."
        if is_file_name(attrs.get("alt", "")):
            yield "A caption is a file's name."
    else:
        yield f"Mowen has no block of type {kind}."


def _text_problems(atom: Atom, parent: str) -> Iterator[str]:
    if atom["type"] != "text" or "content" in atom:
        yield f"A {parent} holds something other than text."
        return
    if not atom.get("text"):
        yield "A text is empty."
    names = [mark["type"] for mark in atom.get("marks", ())]
    if len(set(names).intersection(_MARKS)) < len(names):
        yield "A mark is unknown or repeated."
    if "code" in names and len(names) > 1:
        yield "Code shares a text with another mark."
    if any(
        mark["type"] == "link" and not mark.get("attrs", {}).get("href") for mark in atom.get("marks", ())
    ):
        yield "A link has no address."
