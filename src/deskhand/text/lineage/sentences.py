"""Dividing Markdown into blocks, sentences and words, around any place and without reading the rest.

Sentences end by Unicode's classes of character. Its rules are not used as they stand, since they break after
`Mr.`, inside `![image]` and before `he said`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, Literal, NamedTuple
from zlib import crc32

from deskhand.text.markdown.front_matter import BYTE_ORDER_MARK, split_front_matter
from deskhand.text.markdown.verbatim import fenced_code
from deskhand.text.passages import word_pattern

SOFT, LINE, BLANK, EDGE = range(4)
"""How firmly two sentences are parted: within a block, like items, like paragraphs, or by the text's end."""

Kind = Literal["prose", "heading", "line"]

REACH = 3_000
"""How far a block is read on either side of a place."""
ENCLOSING = "\"'“”‘’„«»()（）「」『』*_"
_MAX_SENTENCE = 2_000
_MAX_LOCAL_READS = 50

_PREFIX = r"[ \t>]*+(?P<item>(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)*+)(?P<heading>#{1,6}[ \t]++)?"
_LINE = re.compile(rf"{_PREFIX}(?P<text>[^\r\n]*)(?:\r\n?|\n|\Z)")
_GAP = re.compile(rf"[^\S\r\n]*+(?:[\r\n]{_PREFIX}[^\S\r\n]*+)*+")
_ALONE = re.compile(r"\||.* \| |[-=*_ ]{3,}$|</?[a-zA-Z][^>]*>$|\$\$|\[![\w-]+\]")
_DEFINITION = re.compile(r"\[[^\]]+\]:")
_BLANK_LINE = re.compile(r"(?:\n|\r(?!\n))[ \t>]*+(?:\r\n?|\n)")
_ROUGH_END = re.compile(  # It is far quicker for beginning with one class of characters.
    r"""([.!?。！？\n](?:(?<=[.!?])["'”’)*_]*+(?=\s)|(?<=[。！？])[”」]?"""
    r"|(?<=\n)[ \t>]*+(?:[-*+#]++ |[0-9]++[.)] |(?=\r?\n))))"
)
_PRONOUN = re.compile(r"I\b")
_SPEAKER = re.compile(
    r"(?:[A-Z]\w*+\s++){1,3}(?:said|asked|answered|replied|cried|shouted|called|whispered|exclaimed|inquired)\b"
)
_REST_OF_LINK = re.compile(r"[^\[\]]{0,120}+\][(\[\]]")
_QUOTE_PREFIX = re.compile(r"[\r\n][ \t]*>[ \t>]*")
_LOOK_ALIKES = ("‘'", "’'", "‚'", '“"', '”"', '„"', '«"', '»"', "\n ", "\r ", "\u00a0 ")
# A mark that may or may not end a sentence is taken not to: an undo then keeps more, and tears none.
_TITLE = re.compile(
    r"(?<![\w'’])(?:[^\W\dI]|Mrs?|Ms|Mme|Mlle|Messrs|Dr|Prof|St|Mt|Sr|Sra|Jr|Gen|Col|Capt|Lt|Sgt|Rev|Hon|vs|cf"
    r"|Inc|Co|Corp|Ltd|Bros|Dept|Univ|Ave|Rd|Gov|Sen|Rep|Fr|Hr|Nr|bzw"
    r"|(?i:am|im|vom|zum|de[mnrs]|das|die) [0-9]{1,2})$"
)
_SHORTENED = re.compile(
    r"(?i)(?<!\w)(?:etc|no|nos|fig|vol|ch|ca|al|inc|co|approx|dept|ed|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|[b-df-hj-np-tv-xz]+)$"
)


class Sentence(NamedTuple):
    """Also a heading, a table row, or a line of code. It holds no marker of its list, quote or heading."""

    start: int
    end: int
    kind: Kind
    parted: int
    """From the sentence before it."""


class Word(NamedTuple):
    """Also a mark, an emoji or a Chinese character."""

    start: int
    end: int
    key: str


def plain(text: str) -> str:
    """A text of the same length, without its wrapping and its style of quotes."""
    for pair in _LOOK_ALIKES:
        text = text.replace(pair[0], pair[1])
    return text


def key_of(sentence: str) -> str:
    """Equal for two sentences that say the same."""
    return "".join(plain(_QUOTE_PREFIX.sub("", sentence) if ">" in sentence else sentence).split())


def key_in(text: str, sentence: Sentence) -> str:
    return key_of(text[sentence.start : sentence.end])


def rough_keys(text: str) -> list[str]:
    """The keys of most of a text's sentences, at a fraction of the cost of reading it."""
    parts = _ROUGH_END.split(f"\n\n{text}")
    parts[1::2] = ["\0" if mark[0] == "\n" else f"{mark}\0" for mark in parts[1::2]]
    return list(filter(None, key_of("".join(parts).replace(" ", "")).split("\0")))


def words_in(text: str, start: int, end: int) -> list[Word]:
    """Those of one sentence."""
    sentence = text[start:end]
    if ">" in sentence:
        sentence = _QUOTE_PREFIX.sub(lambda prefix: " " * len(prefix[0]), sentence)
    words = []
    for key in word_pattern().findall(plain(sentence)):
        if not key.isspace():
            words.append(Word(start, start + len(key), key))
        start += len(key)
    return words


def is_gap(text: str, start: int, end: int) -> bool:
    """Whether only white space and the markers of blocks lie between two places."""
    return start <= end and bool(_GAP.fullmatch(text, start, end))


def line_start(text: str, place: int) -> int:
    low = max(place - REACH, 0)
    found = max(text.rfind("\n", low, place), text.rfind("\r", low, place)) + 1
    return found or low or min(place, int(text.startswith(BYTE_ORDER_MARK)))


class Layout:
    """The sentences of one text, read as they are asked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._reads: list[tuple[int, int, list[Sentence]]] = []

    def around(self, start: int, end: int) -> tuple[list[Sentence], range]:
        """Some consecutive sentences, and which of them overlap a span. Their neighbours are there too."""
        sentences = next((found for low, high, found in self._reads if low <= start and end <= high), None)
        if sentences is None:
            is_worth_all = len(self._reads) >= _MAX_LOCAL_READS
            low, high = (0, len(self.text)) if is_worth_all else self.widened(start, end, 1)
            sentences = self.sentences(*self.widened(low, high, 1))
            self._reads.insert(0, (low, high, sentences))
        first = bisect_right(sentences, start, key=itemgetter(1))
        return sentences, range(first, max(first, bisect_left(sentences, end, key=itemgetter(0))))

    def widened(self, start: int, end: int, blocks: int) -> tuple[int, int]:
        """A span taken out to a blank line on either side, so many times over."""
        for _ in range(blocks):
            start, end = self._block_start(start), self._block_end(end)
        return start, end

    def sentences(self, start: int = 0, end: int | None = None) -> list[Sentence]:
        """`start` is that of a line, or else lies far from the sentences that matter."""
        found: list[Sentence] = []
        for first, last, kind, parted in self._blocks(start, len(self.text) if end is None else end):
            parted = parted if found or start else EDGE
            for span in _sentence_spans(self.text, first, last) if kind == "prose" else [(first, last)]:
                for part in _shortened(self.text, *span) if span[1] - span[0] > _MAX_SENTENCE else [span]:
                    found.append(Sentence(*part, kind, parted))
                    parted = SOFT
        return found

    def is_verbatim(self, place: int) -> bool:
        """Whether it is in front matter or fenced code."""
        return bool(bisect_right(self._verbatim, place) % 2)

    def _block_start(self, place: int) -> int:
        low = max(place - REACH, 0)
        place = low + len(self.text[low:place].rstrip())
        ends = [blank.end() for blank in _BLANK_LINE.finditer(self.text, low, place)]
        return ends[-1] if ends else low and (self.text.find("\n", low, low + REACH // 4) + 1 or low)

    def _block_end(self, place: int) -> int:
        high = min(place + REACH, len(self.text))
        blank = _BLANK_LINE.search(self.text, high - len(self.text[place:high].lstrip()), high)
        return blank.end() if blank else high

    def _blocks(self, start: int, end: int) -> Iterator[tuple[int, int, Kind, int]]:
        text = self.text
        block: tuple[int, int, Kind, int] | None = None
        parted, depth, in_list = BLANK, 0, bool(start)
        for line in _LINE.finditer(text, start or int(text.startswith(BYTE_ORDER_MARK)), end):
            is_code = self.is_verbatim(line.start())
            content = line[0] if is_code else line["text"]
            first = (line.start() if is_code else line.start("text")) + len(content) - len(content.lstrip())
            if not (words := content.strip()):
                parted = max(parted, LINE if line["item"] else BLANK)
                continue
            is_alone = is_code or _ALONE.match(words)
            kind: Kind = "line" if is_alone else "heading" if line["heading"] else "prose"
            quotes = text.count(">", line.start(), line.start("item"))
            # As in CommonMark, a wrapped line that begins with a year starts no list.
            is_item = line["item"] and (in_list or parted or line["item"][:2].strip(".) \t") in "-*+1")
            if kind != "prose" or is_item or quotes > depth or _DEFINITION.match(words):
                parted = max(parted, LINE)
            if block and not parted:
                block = (block[0], first + len(words), *block[2:])
            else:
                if block:
                    yield block
                block, depth = (first, first + len(words), kind, parted), quotes
                in_list = bool(is_item) or (in_list and first > line.start())
            parted = LINE if kind != "prose" or content.endswith(("  ", "\\")) else SOFT
        if block:
            yield block

    @cached_property
    def _verbatim(self) -> list[int]:
        """Where front matter and fenced code begin and end, in turn."""
        text = self.text
        body = len(text) - len(split_front_matter(text)[1])
        bounds = [0, body] if body > 1 else []
        for start, end in fenced_code(text[body:]):
            last = _LINE.match(text, line_start(text, body + end - 1))
            bounds += line_start(text, body + start), last.end() if last else body + end
        return bounds


def _sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    counted = start
    quotes = 0
    for found in _sentence_end().finditer(text, start, end):
        stop, following = found.end("end"), found.end()
        if found["wide"] and text.startswith('"', stop):
            # With no space to go by, a straight quote closes if one is open.
            quotes, counted = quotes + text.count('"', counted, stop), stop
            if quotes % 2:
                gap = _GAP.match(text, stop + 1, end)
                stop, following = stop + 1, gap.end() if gap else stop + 1
        if following < end and (found["wide"] or _ends_sentence(text, found)):
            yield start, stop
            start = following
    yield start, end


def _ends_sentence(text: str, found: Any) -> bool:
    mark, following, end = found.start(), found["next"] or "", found["end"]
    if _REST_OF_LINK.match(text, mark):
        return False
    is_open = following.islower() or (end in (".", "...", "…") and bool(_PRONOUN.match(text, found.end())))
    if end != ".":
        return not (is_open or (end[0] in "?!" and end[1:] and _SPEAKER.match(text, found.end())))
    word = text[max(mark - 8, 0) : mark]
    return not (_TITLE.search(word) or ((is_open or following.isdigit()) and _SHORTENED.search(word)))


def _shortened(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence with no end, cut after words that their letters choose, so that an edit shifts few cuts."""
    first = None
    for low in range(start, end, 100 * _MAX_SENTENCE):
        for word in words_in(text, low, min(low + 100 * _MAX_SENTENCE, end)):
            first = word.start if first is None else first
            size = word.end - first
            longest = _MAX_SENTENCE / (4 if text.startswith(("\r", "\n"), word.end) else 2)
            if word.end == end or size > longest or (size > 100 and not checksum(word.key) % 16):
                yield first, word.end
                first = None


def checksum(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


@cache
def _sentence_end() -> Any:
    import regex  # Slow to load, and most commands compare no text.

    mark, closing = r"[\p{SB=STerm}\p{SB=ATerm}…]", r"\p{Pe}\p{Pf}*_~"
    wide = rf"(?P<end>(?P<wide>[。！？｡]){mark}*+[{closing}]*+)\s*+(?:(?<=[\r\n][ \t]?)>[ \t>]*+)?"
    narrow = rf"(?P<end>(?<!{mark}){mark}++(?:[{closing}\"'“`]|\[\^[\w-]+\])*+)\s++(?:>[ \t>]*+)?"
    return regex.compile(rf"(?={mark})(?:{wide}|{narrow}(?=\W{{0,5}}(?P<next>\w)|))")
