"""The parser misses blocks of formulas and those in LaTeX's brackets, and takes prices for math."""

import re
from collections.abc import Iterable, Iterator

from deskhand.text.markdown.parser import Event, Span, index_finder, parse
from deskhand.text.markdown.rewriting import Change, Rewrite
from deskhand.text.markdown.verbatim import VerbatimRanges, places_of_any

_CLOSINGS = {"$$": "$$", r"\[": r"\]"}
_SIGNS = {*_CLOSINGS, *_CLOSINGS.values()}
_EDGE = re.compile(r"(\$\$|\\[\[\]])[ \t]*$", re.MULTILINE)
_INSIDE = r"(?:[^\\`$\n]|\\[^()\[\]\n]|\n(?!\n))++"
_IN_BRACKETS = re.compile(rf"\\\({_INSIDE}\\\)|\\\[{_INSIDE}\\\]")
_ESCAPE = re.compile(r"\\[^A-Za-z]")
_SIGN_OF_MATH = re.compile(r"[\\^_={]|\A\s.*\s\Z", re.DOTALL)
_VARIABLES = re.compile(r"[-+*/<>|,'() \d]*+(?:[A-Za-z](?![A-Za-z])[-+*/<>|,'() \d]*+)++")


def fences_for_formulas(text: str) -> Iterator[Change]:
    """A formula between two lines of signs becomes code, since its own may look like lists or headings."""
    verbatim, opening = VerbatimRanges(text, _SIGNS), None
    for edge in filter(None, (_EDGE.match(text, at) for at in places_of_any(_SIGNS, text))):
        is_alone = edge.start() == 0 or text[edge.start() - 1] == "\n"
        if verbatim.at(edge.start()):
            continue
        closes = opening and _CLOSINGS[opening[1]] == edge[1]
        if opening and closes and (is_alone or text.find("\n\n", opening.end(), edge.start()) < 0):
            yield *opening.span(), "~~~latex"
            yield *edge.span(), "~~~" if is_alone else "\n~~~"
            opening = None
        elif is_alone and edge[1] in _CLOSINGS:
            opening = edge


def dollars_for_brackets(text: str) -> list[Change]:
    r"""`\(x^2\)` and `\[x^2\]` are put between `$$`, wherever the parser then takes them for a formula."""
    if not (places := places_of_any((r"\(", r"\["), text)):
        return []
    matches = (_IN_BRACKETS.match(text, at) for at in places if not text.endswith("\\", 0, at))
    pairs = {each.span(): each[0] for each in matches if each}
    sure = {span for span, written in pairs.items() if _is_formula(written, text[span[0] - 1 : span[0]])}
    if not sure:
        return []
    # In a text that has such formulas, `\(2\)` is one too.
    spans = [span for span, written in pairs.items() if span in sure or written.startswith(r"\(")]
    trial = Rewrite(text, _between_dollars(text, spans))
    index_of = index_finder(trial.text)
    found = {
        (trial.start_of(index_of(start)), trial.end_of(index_of(end)))
        for kind, _, start, end in parse(trial.text)
        if kind == "DisplayMath"
    }
    return _between_dollars(text, filter(found.__contains__, spans)) if found & sure else []


def _is_formula(written: str, before: str) -> bool:
    r"""Converters escape the brackets of ordinary words too: `\[sic\]`, `\(1999\)`, `boat\(s\)`."""
    inside = _ESCAPE.sub("", written[2:-2])
    if _SIGN_OF_MATH.search(inside):
        return True
    is_numbering = before in "\n" and inside in "abcdefghi"
    is_ending = before.isascii() and before.isalpha()
    return written[1] == "(" and not (is_numbering or is_ending) and bool(_VARIABLES.fullmatch(inside))


def _between_dollars(text: str, spans: Iterable[Span]) -> list[Change]:
    return [(start, end, f"$${text[start:end]}$$") for start, end in spans]


def escapes_for_prices(text: str, events: Iterable[Event]) -> Iterator[Change]:
    """In `US$5, *not* US$6` the second dollar closes no formula."""
    formulas = [each[2:] for each in events if each[0] == "InlineMath"] if "$" in text else []
    index_of = index_finder(text) if formulas else int
    for start, end in ((index_of(start), index_of(end)) for start, end in formulas):
        if text[end : end + 1].isdigit() or "](" in text[start:end]:
            yield from ((at, at + 1, r"\$") for at in range(start, end) if _is_bare_dollar(text, at))


def _is_bare_dollar(text: str, at: int) -> bool:
    return text[at] == "$" and text[at - 1 : at] != "\\"
