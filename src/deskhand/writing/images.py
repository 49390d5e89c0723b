"""Storing and reading the images that drafts show."""

import hashlib
import posixpath
import re
import unicodedata
from typing import NamedTuple

from deskhand.toolkit import Refusal, Session
from deskhand.toolkit.arguments import invalid
from deskhand.toolkit.wording import clip
from deskhand.writing.checks import Vault
from deskhand.writing.lookup import draft_named, open_draft, require_in_use
from deskhand.writing.paths import numbered, stem_of
from deskhand.writing.working_copy import open_copy
from deskhand.writing.working_copy.copy import WorkingCopy
from deskhand.writing.working_copy.disk import Disk

MOST_IMAGE_BYTES = 50 * 2**20

_FOLDER = "images"
_LONGEST_STEM = 40
_FORMATS = {
    "image/png": ("png", rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": ("jpg", rb"\xff\xd8\xff"),
    "image/gif": ("gif", rb"GIF8[79]a"),
    "image/webp": ("webp", rb"RIFF....WEBP"),
    "image/avif": ("avif", rb"....ftypavi[fs]"),
    "image/heic": ("heic", rb"....ftyp(?:hei[cx]|mif1)"),
    "image/tiff": ("tiff", rb"II\*\0|MM\0\*"),
    "image/bmp": ("bmp", rb"BM....\0\0\0\0"),
    "image/svg+xml": ("svg", rb"[\xef\xbb\xbf\s]*+(?=<).{0,2000}?<svg[\s>]"),
}


class Image(NamedTuple):
    content: bytes
    media_type: str


def media_type_of(start: bytes) -> str | None:
    """By a file's first bytes, whatever its name says. `None` if it is no image."""
    return next((name for name, (_, mark) in _FORMATS.items() if re.match(mark, start, re.DOTALL)), None)


def store_image(session: Session, draft: str, name: str, content: bytes) -> str:
    """Keep an image beside a draft, and give the link to it. No file is ever replaced."""
    if (media_type := media_type_of(content)) is None:
        problem = f"“{clip(name, 80)}” is not an image."
        raise invalid("image", problem, "Use a PNG, JPEG, GIF, WebP, AVIF or SVG file.")
    copy = _copy(session)
    with session.read() as tx:
        folder = posixpath.dirname(open_draft(tx, draft).path)
    links = numbered(f"{_FOLDER}/{_file_name(name, content, media_type)}")
    with copy.locked():
        link = next(each for each in links if _put(copy.disk, posixpath.join(folder, each), content))
    return link.replace(" ", "%20")


def read_image(session: Session, draft: str, source: str, *, is_wiki: bool = False) -> Image:
    """The image that a link in this draft leads to. No other kind of file is given out."""
    disk = _copy(session).disk
    with session.read() as tx:
        found = draft_named(tx, draft)
        require_in_use(tx, found, "draft")
    path = Vault(disk).find(source, found.path, is_wiki=is_wiki).path
    content = disk.read_bytes(path, MOST_IMAGE_BYTES) if path else None
    if content is None or (media_type := media_type_of(content)) is None:
        problem = f"There is no image at {clip(source, 200)} in the drafts folder."
        raise Refusal("not_found", problem, "Correct the link, or add the file.", field="source")
    return Image(content, media_type)


def _copy(session: Session) -> WorkingCopy:
    if (copy := open_copy(session)) is None:
        problem = "This desk has no drafts folder to keep images in."
        raise Refusal("unavailable", problem, "Link to an image on the web.", retry=False)
    return copy


def _file_name(name: str, content: bytes, media_type: str) -> str:
    """One that every system accepts, and that needs no escape in a link."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", stem_of(name.replace("\\", "/"))))
    stem = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "image"
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:8]}.{_FORMATS[media_type][0]}"


def _put(disk: Disk, path: str, content: bytes) -> bool:
    """False if something else has that name."""
    return disk.read_bytes(path, MOST_IMAGE_BYTES) == content or disk.write(
        path, content, over=None, key="image"
    )
