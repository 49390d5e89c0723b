"""A draft as a Mowen note. Everything here is pure."""

from collections.abc import Mapping

from deskhand.publishing.destination import Post, Upload
from deskhand.publishing.mowen.blocks import BlockWriter
from deskhand.publishing.mowen.fallbacks import Fallback
from deskhand.publishing.mowen.validation import Atom, problems_in
from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.compiling import compile_draft
from deskhand.text.markdown.document import Document
from deskhand.text.markdown.nodes import Node
from deskhand.text.short_forms import first_names
from deskhand.toolkit import Refusal

MAX_CHARACTERS = 20_000
MAX_TAGS = 10
MAX_TAG_LENGTH = 30


@without_collecting()
def markdown_to_note_atoms(markdown: str, title: str = "", file_ids: Mapping[str, str] | None = None) -> Atom:
    """The NoteAtom tree of any Markdown, however long. `file_ids` are Mowen's, by each image's source."""
    return _converted(compile_draft(markdown, title), file_ids or {})[0]


def post_from(document: Document, uploads: Mapping[str, Upload]) -> Post:
    note, fallbacks = _converted(document, {source: upload.id for source, upload in uploads.items()})
    length = sum(len(text["text"]) for block in note["content"] for text in block.get("content", ()))
    if length > MAX_CHARACTERS:
        problem = f"The note would have {length:,} characters, and Mowen takes {MAX_CHARACTERS:,}."
        raise Refusal("too_large", problem, "Shorten the draft, or split it up.", limit=MAX_CHARACTERS)
    if problems := problems_in(note):
        raise AssertionError(f"The converter made a note that Mowen could not show: {problems[0]}")

    tags = [tag for tag in document.tags if len(tag) <= MAX_TAG_LENGTH][:MAX_TAGS]
    if left_out := [tag for tag in document.tags if tag not in tags]:
        limits = f"Mowen takes {MAX_TAGS} tags of up to {MAX_TAG_LENGTH} characters"
        fallbacks.append(f"{limits}, so these are left out: {first_names(left_out)}.")
    return Post(document.title, note, tags, fallbacks)


def _converted(document: Document, file_ids: Mapping[str, str]) -> tuple[Atom, list[str]]:
    writer = BlockWriter(file_ids)
    # A note has no title but its first line.
    writer.write_title(document.title_nodes or [Node("text", text=document.title)])
    writer.write(document.blocks)
    spaced = [atom for block in writer.blocks for atom in ({"type": "paragraph"}, block)][1:]
    return {"type": "doc", "content": spaced}, [each.value for each in Fallback if each in writer.used]
