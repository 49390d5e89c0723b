"""Turning a file's bytes into text, whichever encoding it was saved in."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_CERTAIN = ("ascii", "utf-")
_NOT_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][\x40-\xff]*")
_CLEAR_LEAD = 1.5
_FEWEST_BYTES = 7


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_doubtful: bool = False
    """It has too few letters beyond English to tell this encoding from one that gives other words."""

    @property
    def is_guess(self) -> bool:
        """Unicode is recognised. A code page is judged from the letters, so the person should be told."""
        return not self.encoding.lower().startswith(_CERTAIN)


def decode(data: bytes) -> Decoded | None:
    """`None` for what is not text. A byte-order mark is left out."""
    whole = next(_readings(data, data), None)
    if whole is None:
        return None
    if not whole[0].is_guess:
        return whole[0]._replace(is_doubtful=whole[0].encoding == "utf-8" and _may_be_chinese(whole[0].text))
    runs = [len(each) for each in re.findall(rb"[\x80-\xff]+", data)]
    if 2 * runs.count(1) > sum(runs):  # Accents and quotation marks mostly stand alone.
        return whole[0]
    # Among much English, a few words of another script pass for accented letters. So they are judged alone.
    words = b" ".join(_NOT_ASCII.findall(data))
    readings = _readings(data, words)
    best, confidence = next(readings, whole)
    if _is_latin(best.text):
        return whole[0]
    rival = next((each for other, each in readings if other.text != best.text), 0)
    is_short = sum(runs) < _FEWEST_BYTES
    is_close = best != whole[0] and confidence < _CLEAR_LEAD * rival
    return best._replace(is_doubtful=is_short or is_close)


def _readings(data: bytes, sample: bytes) -> Iterator[tuple[Decoded, float]]:
    """By what the sample looks like, the likeliest first, and each with its confidence."""
    import chardet

    # DOS and old Mac code pages are left out: in a short file they outbid Windows-1252 for a curly quote.
    era = chardet.EncodingEra.MODERN_WEB
    for found in chardet.detect_all(
        sample, ignore_threshold=True, encoding_era=era, max_bytes=len(sample) + 1, prefer_superset=False
    ):
        if encoding := found["encoding"]:
            with suppress(UnicodeDecodeError):
                yield Decoded(data.decode(encoding), encoding), found["confidence"]


def _may_be_chinese(text: str) -> bool:
    """A short word in GBK may happen to be valid UTF-8, for a few letters that no one language has."""
    odd = "".join(re.findall(r"[^\x00-\x7f]", text))
    if len(odd) > _FEWEST_BYTES or re.search(r"[A-Za-z][^\x00-\x7f]|[^\x00-\x7f][A-Za-z]", text):
        return False
    is_chinese = re.fullmatch(rb"(?:[\xc2-\xd7][\xa1-\xbf])+", odd.encode())
    pages = (f"cp{number}" for number in range(1250, 1259))
    return bool(is_chinese) and not any(len(odd.encode(page, "ignore")) == len(odd) for page in pages)


def _is_latin(text: str) -> bool:
    return all(
        unicodedata.name(each, "").startswith("LATIN")
        for each in set(text)
        if each.isalpha() and each not in "ªºµ"
    )
