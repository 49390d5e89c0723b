"""Storing and reading the images that drafts show."""

import hashlib
import io
import posixpath
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.settings.private_folders import private_keys, stays_private
from deskhand.text.short_forms import clip
from deskhand.toolkit import Refusal, Session, invalid
from deskhand.writing.assets import Assets, open_assets
from deskhand.writing.links.image_places import image_place
from deskhand.writing.links.resolving import Located
from deskhand.writing.links.vaults import open_vault
from deskhand.writing.lookup import draft_named, open_draft, require_in_use
from deskhand.writing.paths import numbered, stem_of

MAX_IMAGE_BYTES = 50 * 2**20

_MAX_STEM_LENGTH = 40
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


class LoadedImage(NamedTuple):
    content: bytes
    media_type: str


def media_type_of(start: bytes) -> str | None:
    """By a file's first bytes, whatever its name says. `None` if it is no image."""
    return next((name for name, (_, mark) in _FORMATS.items() if re.match(mark, start, re.DOTALL)), None)


def store_image(session: Session, draft: str, name: str, content: bytes) -> str:
    """Keep an image where a draft's belong, and give the link to it. No file is ever replaced."""
    with session.read() as tx:
        path = open_draft(tx, draft).path
    return store_image_for(session, path, name, content)


def store_image_for(session: Session, path: str, name: str, content: bytes) -> str:
    """The same for the draft at this path, which need not be there yet."""
    from deskhand.writing.links.spelling import encoded  # Slow to load.

    if (media_type := media_type_of(content)) is None:
        problem = f"“{clip(name, 80)}” is not an image."
        raise invalid("image", problem, "Use a PNG, JPEG, GIF, WebP, AVIF or SVG file.")
    assets = open_assets(session)
    with session.read() as tx:
        private = private_keys(tx)
    place = image_place(open_vault(session), path, private)
    names = numbered(_file_name(name, content, media_type))
    stored = next(each for each in names if _put(assets, posixpath.join(place.folder, each), content))
    return encoded(posixpath.join(place.link, stored))


def read_image(session: Session, draft: str, source: str, *, is_wiki: bool = False) -> LoadedImage:
    """The image that a link in this draft leads to. No other kind of file is given out."""
    assets = open_assets(session)
    with session.read() as tx:
        found = draft_named(tx, draft)
        require_in_use(tx, found, "draft")
    path = open_vault(session).find(source, found.path, is_wiki=is_wiki).path
    content = content_of(assets, path) if path else None
    if content is None or (media_type := media_type_of(content)) is None:
        problem = f"There is no image at {clip(source, 200)}."
        raise Refusal("not_found", problem, "Correct the link, or add the file.", field="source")
    return LoadedImage(content, media_type)


def why_unusable(source: str, found: Located, host: str, private: Sequence[str]) -> str | None:
    """Why an image cannot leave with the draft at `host`, if so."""
    if found.path:
        problem = f"The image {found.path} is in a private folder. To send it, move it out of there."
        return problem if stays_private(found.path, host, private) else None
    name = clip(source, 200)
    if source.lower().startswith("data:"):
        return f"The image {clip(source, 30)} is written into the text, and has to be a file."
    if found.is_outside:
        return f"The image {name} is not in the drafts folder itself."
    return f"The image {name} is missing" + (
        f", though there is {found.elsewhere}." if found.elsewhere else "."
    )


def is_stored_as(path: str, name: str, content: bytes) -> bool:
    """Whether it is what `store_image` was given under that name, and is unchanged."""
    media_type = media_type_of(content)
    return media_type is not None and posixpath.basename(path) == _file_name(name, content, media_type)


def _file_name(name: str, content: bytes, media_type: str) -> str:
    """One that every system accepts, and that needs no escape in a link."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", stem_of(name.replace("\\", "/"))))
    stem = "-".join(words)[:_MAX_STEM_LENGTH].rstrip("-") or "image"
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:8]}.{_FORMATS[media_type][0]}"


def _put(assets: Assets, path: str, content: bytes) -> bool:
    """False if something else has that name."""
    return assets.add(path, io.BytesIO(content)) or content_of(assets, path) == content


def content_of(assets: Assets, path: str) -> bytes | None:
    try:
        with assets.open(path) as stream:
            content = stream.read(MAX_IMAGE_BYTES + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        problem = f"The file {path} cannot be read ({error.strerror})."
        raise Refusal("unavailable", problem, "Check its permissions, then try again.", retry=True) from error
    if len(content) > MAX_IMAGE_BYTES:
        problem = f"The file {path} is larger than {MAX_IMAGE_BYTES:,} bytes."
        raise Refusal("too_large", problem, "Use a smaller one.", limit=MAX_IMAGE_BYTES)
    return content
