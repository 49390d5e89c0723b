"""Finding a phrase in prose, as a reader would: across line wraps and emphasis, in either style of quotes."""

import re
import unicodedata

from deskhand.text.caches import text_cache
from deskhand.text.characters import CJK_LETTERS, has_cjk, in_any_encoding
from deskhand.text.markdown.prose import MARKER

# Chinese, Thai, Lao, Burmese and Khmer are written without spaces, so there a phrase may end anywhere.
_UNSPACED = re.compile(f"[{CJK_LETTERS}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_ALIKE = {**dict.fromkeys("'‘’", "['‘’]"), **dict.fromkeys('"“”', '["“”]'), "-": "[-‐‑]"}
_UNIT = re.compile(r" +|.", re.DOTALL)
# What stands on either side of a place that is inside a word, though a mark is there: don|'t, 3|.5, O'|Hara.
_JOINTS = re.compile(
    r"[nN]\|['’][tT]\b|\d\|[.,]\d|\d[.,]\|\d|\bO['’]\|\w|\w['’]\|(?i:s|t|d|m|ll|re|ve)\b|\w\|\u00ad|\u00ad\|\w"
)
_NAME_BEGUN = re.compile(r"(?:@|\{[#.])[\w/-]*\Z", re.ASCII)
_NAME_ENDING = re.compile(r"[\w-]{0,60}(?:@\w|::|\.[a-z]{2,4}\b)", re.ASCII)


def units_of(phrase: str) -> list[str]:
    """Its characters, with a run of spaces as one."""
    return _UNIT.findall(phrase)


@text_cache(maxsize=4_096)
def phrase_pattern(phrase: str, *, match_case: bool = False, is_literal: bool = False) -> re.Pattern[str]:
    """It has a group for each of the phrase's units, and takes accents in any encoding."""
    between = "" if is_literal else f"[{MARKER}\n]*?" if has_cjk(phrase) else f"{MARKER}*?"
    units, groups = units_of(phrase), []
    for at, unit in enumerate(units):
        forms = "".join(map(in_any_encoding, unit))
        is_between_words = unit == " " and 0 < at < len(units) - 1
        loose = r"\s++" if is_between_words else _ALIKE.get(unit, forms)
        groups.append(f"({forms if is_literal else loose})")
    return re.compile(between.join(groups), 0 if match_case else re.IGNORECASE)


def is_part_of_word(prose: str, start: int, end: int) -> bool:
    """A possessive's ending is no part of its word, and nor is what a hyphen joins on."""
    return any(
        _is_letter(prose[own]) and _splits_word(prose, at) for own, at in ((start, start), (end - 1, end))
    )


def _splits_word(prose: str, at: int) -> bool:
    before = prose[max(at - 12, 0) : at].replace(MARKER, "").replace("|", " ")[-3:]
    after = prose[at : at + 12].replace(MARKER, "").replace("|", " ")[:3]
    if before and after and _is_letter(before[-1]) and _is_letter(after[0]):
        return True
    return bool(_JOINTS.search(f"{before}|{after}"))


def is_name(prose: str, start: int, end: int) -> bool:
    """Of a file, a mailbox, an anchor or a field, which would be another one if it were spelt otherwise."""
    return bool(_NAME_BEGUN.search(prose, max(0, start - 60), start) or _NAME_ENDING.match(prose, end))


def _is_letter(character: str) -> bool:
    is_letter = character == "_" or unicodedata.category(character)[0] in "LMN"
    return is_letter and not _UNSPACED.match(character)
