"""Taking out of a picture what a camera or a program noted in it, such as where it was taken.

No pixel changes, and the colour profile stays. So does the way that the camera was held.
"""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator

from PIL import ExifTags, Image

from deskhand.documents.heif import heif_without_notes
from deskhand.documents.svg import svg_without_notes

_EXIF = b"Exif\0\0"
_JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_JPEG_END, _JPEG_FIRST_NOTE = 0xD9, 0xE0
_JPEG_COLOURS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_PNG_NOTES = (b"tEXt", b"zTXt", b"iTXt", b"tIME", b"caBX")
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04
_GIF_PICTURE, _GIF_EXTENSION, _GIF_COMMENT, _GIF_APPLICATION = 0x2C, 0x21, 0xFE, 0xFF
_GIF_LOOPS_AND_COLOURS = (b"NETSCAPE", b"ANIMEXTS", b"ICCRGBG1")


Piece = bytes | memoryview


def without_metadata(content: bytes, media_type: str) -> bytes:
    return b"".join(pieces_without_metadata(memoryview(content), media_type))


def pieces_without_metadata(content: memoryview, media_type: str) -> Iterable[Piece]:
    """The pixels are not copied, so a large file can be given as a map. A damaged SVG is refused."""
    match media_type:
        case "image/jpeg":
            return _jpeg(content)
        case "image/png":
            return _png(content)
        case "image/webp":
            chunks = [b"WEBP", *_webp(content)]
            return [b"RIFF", sum(map(len, chunks)).to_bytes(4, "little"), *chunks]
        case "image/gif":
            return _gif(content)
        case "image/avif" | "image/heic":
            return heif_without_notes(content)
        case "image/svg+xml":
            return [svg_without_notes(bytes(content), without_metadata)]
    return [content]


def _jpeg(content: memoryview) -> Iterator[Piece]:
    """What follows its end goes too. A phone puts a second picture there, or a film."""
    at = 0
    while found := _JPEG_MARKER.search(content, at):
        yield content[at : found.start()]
        marker = bytes(found[0])
        if marker[1] == _JPEG_END:
            yield marker
            return
        start = found.end() + 2
        at = found.end() + int.from_bytes(content[found.end() : start])
        segment = bytes(content[start:at])
        if marker[1] < _JPEG_FIRST_NOTE or segment.startswith(_JPEG_COLOURS):
            yield content[found.start() : at]
        elif segment.startswith(_EXIF) and (kept := _orientation(segment)):
            yield marker + (2 + len(_EXIF + kept)).to_bytes(2) + _EXIF + kept
    yield content[at:]


def _png(content: memoryview) -> Iterator[Piece]:
    yield content[: (at := 8)]
    while at < len(content):
        kind, end = bytes(content[at + 4 : at + 8]), at + 12 + int.from_bytes(content[at : at + 4])
        if kind == b"eXIf":
            if kept := _orientation(bytes(content[at + 8 : end - 4])):
                yield len(kept).to_bytes(4) + kind + kept + zlib.crc32(kind + kept).to_bytes(4)
        elif kind not in _PNG_NOTES:
            yield content[at:end]
        at = len(content) if kind == b"IEND" else end


def _webp(content: memoryview) -> Iterator[Piece]:
    """Browsers do not turn these."""
    at = 12
    while at + 8 < len(content):
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        chunk = content[at : (at := at + 8 + size + size % 2)]
        if (kind := bytes(chunk[:4])) == b"VP8X" and size:
            yield from (chunk[:8], bytes([chunk[8] & ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)]), chunk[9:])
        elif kind not in (b"EXIF", b"XMP "):
            yield chunk


def _gif(content: memoryview) -> Iterator[Piece]:
    yield content[: (at := 13 + _gif_palette_size(content[10:11]))]
    while at + 1 < len(content) and content[at] in (_GIF_PICTURE, _GIF_EXTENSION):
        start, label, is_picture = at, content[at + 1], content[at] == _GIF_PICTURE
        at += 11 + _gif_palette_size(content[at + 9 : at + 10]) if is_picture else 2
        while at < len(content) and content[at]:
            at += 1 + content[at]
        at += 1
        is_needed = bytes(content[start + 3 : start + 11]) in _GIF_LOOPS_AND_COLOURS
        if (
            is_picture
            or label not in (_GIF_COMMENT, _GIF_APPLICATION)
            or (label == _GIF_APPLICATION and is_needed)
        ):
            yield content[start:at]
        while at < len(content) and not content[at]:  # Some programs pad between blocks.
            at += 1
    yield b";"


def _gif_palette_size(flags: memoryview) -> int:
    return 6 << (flags[0] & 7) if flags and flags[0] & 0x80 else 0


def _orientation(exif: bytes) -> bytes:
    """EXIF with nothing else in it, or nothing for a picture that is upright."""
    read, kept = Image.Exif(), Image.Exif()
    try:
        read.load(exif)
        turn = read.get(ExifTags.Base.Orientation)
    except (OSError, ValueError, SyntaxError, struct.error):
        return b""
    if not isinstance(turn, int) or turn not in range(2, 9):
        return b""
    kept[ExifTags.Base.Orientation] = turn
    return kept.tobytes().removeprefix(_EXIF)
