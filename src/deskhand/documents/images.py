"""Reading the images that a book shows."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from deskhand.documents.metadata import without_metadata
from deskhand.documents.parts import Book
from deskhand.documents.pictures import picture_of
from deskhand.settings.private_folders import private_keys
from deskhand.text.markdown.document import Document, is_on_the_web
from deskhand.text.short_forms import clip
from deskhand.toolkit import Refusal, Session
from deskhand.writing.assets import open_assets
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.images import LoadedImage, content_of, media_type_of, why_unusable
from deskhand.writing.links.vaults import open_vault

MAX_BYTES_OF_IMAGES = 200 * 2**20


@dataclass
class BookImages:
    found: dict[tuple[int, str], LoadedImage] = field(default_factory=dict)
    """By the part and the source that it gives."""
    missing: dict[tuple[int, str], str] = field(default_factory=dict)
    """A sentence on each."""
    on_the_web: list[str] = field(default_factory=list)


def read_images(session: Session, book: Book, compiled: Callable[[int], Document]) -> BookImages:
    images, size = BookImages(), 0
    wanted = [(index, source) for index in range(len(book.parts)) for source in compiled(index).image_sources]
    if not wanted:
        return images
    assets, vault = open_assets(session), open_vault(session)
    with session.read() as tx:
        paths = {part.draft: tx.require(DRAFTS, part.draft).path for part in book.parts}
        keys = private_keys(tx)

    @cache
    def load(path: str) -> LoadedImage | str:
        nonlocal size
        try:
            content = content_of(assets, path) or b""
        except Refusal as refusal:
            return refusal.problem
        if (media_type := media_type_of(content)) is None:
            return f"The file {path} is not an image."
        if (size := size + len(content)) > MAX_BYTES_OF_IMAGES:
            problem = f"The images take more than {MAX_BYTES_OF_IMAGES // 2**20} MB, which is the limit."
            raise Refusal(
                "too_large",
                problem,
                "Use smaller ones, or export in several files.",
                limit=MAX_BYTES_OF_IMAGES,
            )
        # A TIFF's notes are among the tags that lay it out, and few readers show one.
        if media_type == "image/tiff":
            picture = picture_of(content, media_type)
            return LoadedImage(picture.content, picture.media_type) if picture else not_convertible(path)
        try:
            return LoadedImage(without_metadata(content, media_type), media_type)
        except Refusal:
            return not_convertible(path)

    for index, source in wanted:
        if is_on_the_web(source):
            images.on_the_web.append(clip(source, 200))
            continue
        host = paths[book.parts[index].draft]
        found = vault.find(source, host, is_wiki=source in compiled(index).embeds)
        image = why_unusable(source, found, host, keys) or load(str(found.path))
        if isinstance(image, str):
            images.missing[index, source] = image
        else:
            images.found[index, source] = image
    return images


def not_convertible(source: str) -> str:
    return f"The image {clip(source, 200)} cannot be converted. Save it as PNG or JPEG."


def data_address(image: LoadedImage) -> str:
    return f"data:{image.media_type};base64,{b64encode(image.content).decode()}"
