"""Erasing the images in the store that no draft could show again, whatever is undone or restored."""

import html
import posixpath
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import unquote

from deskhand.text.folding import name_key
from deskhand.text.image_names import IMAGE_SUFFIX
from deskhand.toolkit import Transaction
from deskhand.writing.assets.in_store import IMAGES, ImageRecord, erase_image
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.suggestions.tables import SUGGESTIONS

_MAX_NAME_LENGTH = 255
_MAX_ESCAPED_NAME_LENGTH = 3 * _MAX_NAME_LENGTH


def erase_unused_images(tx: Transaction, leaving: Collection[str], *, only_theirs: bool) -> int:
    """Those that no draft names, apart from the drafts that are `leaving`. Gives their number."""
    images = tx.find(IMAGES)
    if only_theirs:
        images = _named_by(tx, leaving, images)
    if images:
        every = {each.id for each in (*tx.values(DRAFTS, ["id"]), *tx.past.removed(DRAFTS))}
        kept = set(_named_by(tx, every.difference(leaving), images))
        images = [each for each in images if each not in kept]
    for image in images:
        erase_image(tx, image)
    return len(images)


def naming_images(tx: Transaction, drafts: Collection[str]) -> set[str]:
    """Those of these drafts that could show any image."""
    return {draft for draft, text in _all_wording(tx, drafts) if IMAGE_SUFFIX.search(_plain(text))}


def _named_by(tx: Transaction, drafts: Collection[str], images: list[ImageRecord]) -> list[ImageRecord]:
    """By the file's name alone, since a draft may have moved and a link has many forms."""
    if not (drafts and images):
        return []
    names = "\n".join(set(_image_names(text for _, text in _all_wording(tx, drafts))))
    return [each for each in images if _plain(posixpath.basename(each.path)) in names]


def _all_wording(tx: Transaction, drafts: Collection[str]) -> Iterator[tuple[str, str]]:
    """Whatever a version held is in the last one, or near a passage that some edit changed."""
    for draft in drafts:
        last = ""
        for edit in tx.past.text_edits(DRAFTS, draft, "text"):
            last = edit.after
            for passage in edit.passages:
                start = max(passage.start - _MAX_ESCAPED_NAME_LENGTH, 0)
                yield draft, edit.before[start : passage.end + _MAX_ESCAPED_NAME_LENGTH]
        yield draft, last
    for suggestion in (*tx.find(SUGGESTIONS), *tx.past.removed(SUGGESTIONS)):
        if suggestion.draft in drafts:
            yield suggestion.draft, suggestion.new


def _image_names(texts: Iterable[str]) -> Iterator[str]:
    """Each with some of what stands before it."""
    for text in map(_plain, texts):
        for suffix in IMAGE_SUFFIX.finditer(text):
            yield text[max(suffix.start() - _MAX_NAME_LENGTH, 0) : suffix.end()]


def _plain(text: str) -> str:
    return name_key(unquote(html.unescape(text))).replace("\\", "")
