"""Kinds of character. The capitalized names go between the brackets of a regular expression."""

import re
import unicodedata
from itertools import permutations

CJK_LETTERS = (
    "\u2e80-\u2fdf\u3005-\u3007\u3040-\u30ff\u3100-\u312f\u31a0-\u31ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
"""Chinese and Japanese. Korean is written with spaces, and so is treated as English is."""

FULL_WIDTH = "\u3001-\u303f\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uff65\uffe0-\uffe6"
ZERO_WIDTH = "\u200b\u2060\ufeff"
"""Not the joiners or direction marks, which emoji and several scripts need."""

INVISIBLE = f"{ZERO_WIDTH}\u200c\u200d\u200e"
"""Beside the marker that starts a line, the joiners and the left-to-right mark do no good either."""

ODD_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u3000"

NOT_TEXT = re.compile("[\0\ud800-\udfff]")
"""NUL cannot be stored in PostgreSQL, and half a surrogate pair cannot be encoded at all."""

_CJK = f"[{CJK_LETTERS}{FULL_WIDTH}]"  # Slow to compile, so that waits for its first use.
_SURROGATE = re.compile("[\ud800-\udfff]")
_ASCII = bytes(range(128))


def beyond_ascii(text: str) -> str:
    """Its other characters. Most texts have few, so these are far quicker to search than the whole."""
    return "" if text.isascii() else text.encode(errors="ignore").translate(None, _ASCII).decode()


def has_cjk(text: str) -> bool:
    return not text.isascii() and re.search(_CJK, text) is not None


def is_punctuation(character: str) -> bool:
    """As CommonMark has it, which takes in symbols."""
    return unicodedata.category(character)[0] in "PS"


def in_any_encoding(character: str) -> str:
    """A pattern for a composed character with all, some or none of its accents written apart.

    Vietnamese keyboards compose a vowel's own mark, and leave its tone apart.
    """
    if (whole := unicodedata.normalize("NFD", character)) == character:
        return re.escape(character)
    base, accents = whole[0], whole[1:]
    forms = [
        unicodedata.normalize("NFC", base + "".join(order[:joined])) + "".join(order[joined:])
        for order in permutations(accents)
        for joined in range(len(order) + 1)
    ]
    same = (form for form in forms if unicodedata.normalize("NFD", form) == whole)
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys((character, *same))))})"


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def visible(text: str) -> str:
    """For what is put to the person: each character that would show as nothing is spelled out."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def without_surrogates(text: str) -> str:
    """A text of the same length that can be written as UTF-8, which the parser needs."""
    try:
        text.encode()  # Many times quicker than searching for one.
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
