"""Names in the order of a book: Prologue, 2, 10, Epilogue, whether numbered in digits, words or numerals."""

import re
from collections.abc import Sequence

from deskhand.dates.chinese import NUMERAL, numeral_value
from deskhand.text.caches import text_cache
from deskhand.text.folding import search_key

_FRONT = (
    "title page|front matter|扉页|扉頁",
    "dedication|献词|獻詞",
    "epigraph|题记|題記",
    "(?:table of )?contents|目录|目錄",
    "foreword|推荐序|推薦序",
    "preface|序言|自序|序",
    "introduction|前言|引言|导言|導言|绪论|緒論",
    "prologue|prolog|prelude|序章|序幕|楔子|引子",
)
_BACK = (
    "conclusion|结语|結語|终章|終章",
    "epilogue|epilog|尾声|尾聲",
    "番外",
    "afterword|postscript|后记|後記|跋",
    "appendix|appendices|附录|附錄",
    "glossary|endnotes|back matter",
    "bibliography|参考文献|參考文獻",
    "acknowledge?ments|致谢|致謝",
    "about the author",
)
# "Prologue: The storm" and "Appendix B", but not "Introduction to bees".
_ENDS_NAME = rf"(?:$|\s*[^\w\s]|_|\s*(?:\d|{NUMERAL})| (?:[a-z]|[ivx]+)\b|(?<=[^\0-\x7f]) )"
_DIVISION = r"(?:chapter|part|book|volume|vol|act|scene|section|canto|episode|appendix) "
_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: at for at, word in enumerate(_SMALL.split(), 1)}
_WORDS |= {word: 10 * at for at, word in enumerate(_TENS.split(), 2)}
_WORD = (
    f"(?:(?:{_TENS.replace(' ', '|')})(?: (?:{'|'.join(_SMALL.split()[:9])}))?|{_SMALL.replace(' ', '|')})"
)
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])"
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_BEFORE_NUMBER = rf"(^|\b{_DIVISION})"
_AFTER_ALL_LETTERS = "\U0010ffff"

_Key = tuple[int, list[str | int], str]


def natural_keys(names: Sequence[str]) -> list[_Key]:
    """What to sort the names of one folder by."""
    # Beside "Part B", "Part C" is a letter. Beside "Part II", "Part I" is a number.
    is_roman = any(map(_has_long_roman, names))
    return [_key(name, is_roman) for name in names]


@text_cache(maxsize=50_000)
def _has_long_roman(name: str) -> bool:
    return bool(re.search(rf"{_BEFORE_NUMBER}(?=[ivxlc]{{2}}){_ROMAN}\b", _plain(name)))


@text_cache(maxsize=50_000)
def _key(name: str, is_roman: bool) -> _Key:
    text = re.sub(rf"{_BEFORE_NUMBER}({_WORD})\b", lambda found: found[1] + _of_words(found[2]), _plain(name))
    if is_roman:
        text = re.sub(rf"{_BEFORE_NUMBER}({_ROMAN})\b", lambda found: found[1] + _of_roman(found[2]), text)
    if not text.isascii():
        text = re.sub(rf"(?<=[第卷外录錄 ]){NUMERAL}|^{NUMERAL}(?![^ 章节節回])", _of_chinese, text)
        text = re.sub(
            "(?<![^ 卷])[上中下](?![^ 篇卷部册冊])", lambda found: str("上中下".index(found[0])), text
        )
    pieces = re.split(r"(\d+)", text)
    # Two numbers in a row are a subdivision, so "1.5" comes after "1 Arrival".
    parts = [
        int(piece) if at % 2 else piece.rstrip() or (piece and _AFTER_ALL_LETTERS)
        for at, piece in enumerate(pieces)
    ]
    return _band(search_key(name)), parts, name


def _plain(name: str) -> str:
    words = " ".join(re.sub(r"[_\s!-/:-@\[-`{-~、。·]+", " ", search_key(name)).split())
    return re.sub(r"^(?:ch|chap)(?= |\d)", "chapter", words)


def _band(name: str) -> int:
    """Below 0 for what opens a book, and above for what closes it."""
    bands = (*enumerate(_FRONT, -len(_FRONT)), *enumerate(_BACK, 1))
    return next((band for band, names in bands if re.match(f"(?:{names}){_ENDS_NAME}", name)), 0)


def _of_words(words: str) -> str:
    return str(sum(_WORDS[word] for word in words.split()))


def _of_roman(numeral: str) -> str:
    digits = [_ROMAN_DIGITS[each] for each in numeral]
    return str(
        sum(-this if this < after else this for this, after in zip(digits, [*digits[1:], 0], strict=True))
    )


def _of_chinese(found: re.Match[str]) -> str:
    return str(numeral_value(found[0]))
