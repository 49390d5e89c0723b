"""Taking out of an SVG what draws nothing: comments, descriptions, an editor's own data, and local paths."""

import binascii
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from lxml import etree

from deskhand.toolkit import Refusal
from deskhand.writing.images import media_type_of

_W3 = "http://www.w3.org/"
_DRAWN = (None, f"{_W3}2000/svg", f"{_W3}1999/xhtml", f"{_W3}1998/Math/MathML")
_NOTES = ("metadata", "title", "desc")
_OF_ATTRIBUTES = (None, f"{_W3}1999/xlink", f"{_W3}XML/1998/namespace")
# draw.io keeps the whole diagram in `content`, with its other pages and the name of the browser.
_NOTED_IN = ("content", "base")
_ADDRESSES = ("href", "src")
_FOR_READERS = re.compile(r"\s*(?:#|https?:|mailto:)", re.IGNORECASE)
_DATA = re.compile(r"\s*data:([^,]*),", re.IGNORECASE)
_STYLE_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+'|url\([^()]*+\))|/\*.*?(?:\*/|\Z)""", re.DOTALL)

Clean = Callable[[bytes, str], bytes]


def svg_without_notes(content: bytes, clean: Clean) -> bytes:
    """`clean` does the same for a picture inside it, given its media type."""
    parser = etree.XMLParser(
        # Illustrator names its namespaces with entities.
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=b"<!ENTITY" not in content,  # A photograph inside it is one long attribute.
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
        names = {each.tag: etree.QName(each) for each in root.iter(etree.Element)}
        notes = [
            tag for tag, name in names.items() if name.namespace not in _DRAWN or name.localname in _NOTES
        ]
        etree.strip_elements(root, *notes, with_tail=False)
        for element in root.iter(etree.Element):
            _clean_element(element, clean)
    except (etree.XMLSyntaxError, binascii.Error, RecursionError):
        raise Refusal("conflict", "An SVG image is damaged.", "Save it again, or as PNG.") from None
    etree.cleanup_namespaces(root)
    cleaned: bytes = etree.tostring(root, encoding="utf-8")
    return cleaned


def _clean_element(element: etree._Element, clean: Clean) -> None:
    if etree.QName(element).localname == "style" and element.text:
        element.text = _STYLE_COMMENT.sub(r"\1", element.text)
    for key, written in element.items():
        name, value = etree.QName(key), str(written)
        if name.namespace not in _OF_ATTRIBUTES or name.localname in _NOTED_IN:
            del element.attrib[key]
        elif name.localname in _ADDRESSES and not _FOR_READERS.match(value):
            element.set(key, _cleaned_picture(value, clean))


def _cleaned_picture(address: str, clean: Clean) -> str:
    """Nothing for a file that only the writer has, or for a picture that no browser shows."""
    if not (data := _DATA.match(address)):
        return ""
    content = unquote_to_bytes(address[data.end() :])
    content = b64decode(content + b"==") if data[1].lower().endswith("base64") else content
    if (media_type := media_type_of(content)) in (None, "image/tiff"):
        return ""
    return f"data:{media_type};base64,{b64encode(clean(content, str(media_type))).decode()}"
