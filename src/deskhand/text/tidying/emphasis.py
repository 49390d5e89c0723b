"""Bold and italics whose asterisks show, because of a space or a punctuation mark just inside them."""

import re
from collections.abc import Iterator

from deskhand.text.characters import ODD_SPACES, ZERO_WIDTH, has_cjk, is_punctuation
from deskhand.text.markdown.parser import Span
from deskhand.text.tidying.fixes import Doubt, ProposedFix
from deskhand.text.tidying.structure import MASK, Structure

_ASTERISKS = re.compile(r"\*\**")
_MAY_BE_MARKER = re.compile(r"\*(?!(?<=[ \n]\*) )")
"""Not a bullet, or any other that stands alone between spaces."""
_BLANKS = f" \t{ODD_SPACES}{ZERO_WIDTH}"
_PAIRS = dict(zip("《〈「『【〔（“‘(\"'", "》〉」』】〕）”’)\"'", strict=True))
_MARKUP = f"*_~[]<>`\\&|=#{MASK}"
_OPERAND_BEFORE = re.compile(r"(?:\d|\b[A-Za-z]|\))( ?)$")
_OPERAND_AFTER = re.compile(r"( ?)(?:-?\d|[a-z]\b(?!['’])|\()")
_POWER = re.compile(r"[a-z] \*+ \d[\d.]*+(?: ?[-+/=),]|$| (?:and|or|is)\b)", re.MULTILINE)
# Asterisks that stand for letters, as in f*** or 张**、李**.
_STARRED_OUT = re.compile(r"(?<=[A-Za-z])\*{3} |(?<=\b[b-z])\*+ |(?<=\w)\*+[、，]")
# No note's mark hangs on a word such as "is", or on a colon.
_LEADS_ON = re.compile(
    r"(?:\b(?:a|(?i:an|the|this|that|my|your|our|their|its|is|are|was|were|be|been|it['’]s|has|have|do|must"
    r"|should|will|can|not|no|never|always|very|most|so|to|of|in|on|at|by|for|from|with|as|and|or|but))|[:：是])\Z"
)
_SIGNIFICANCE = re.compile(r" ?_?[pP]_? ?[<≤=]")
_ARGUMENTS = re.compile(r"(?:kw\w*|args|opts|options|params)\b|[a-z_]+, $")


def emphasis(document: Structure) -> Iterator[ProposedFix | Doubt]:
    position = 0
    while found := _MAY_BE_MARKER.search(document.masked, position):
        at, position = found.span()
        if at not in document.emphasis_markers:
            start, end = document.text_span(at)
            if at < end:
                yield from _in_line(document, start, end)
                position = end
            else:  # It is a bullet or a rule, and so is the rest of its run.
                position = _end_of_run(document.masked, at)


def _end_of_run(text: str, start: int) -> int:
    run = _ASTERISKS.match(text, start)
    return run.end() if run else start + 1


def _is_rendered(document: Structure, run: Span) -> bool:
    return document.emphasis_markers.issuperset(range(*run))


def _in_line(document: Structure, start: int, end: int) -> Iterator[ProposedFix | Doubt]:
    runs = [run.span() for run in _ASTERISKS.finditer(document.masked, start, end)]
    widths = {run[1] - run[0] for run in runs if not _is_rendered(document, run)}
    for width in filter(widths.__contains__, (2, 3, 1)):
        alike = [run for run in runs if run[1] - run[0] == width and not _is_operator(document.text, run)]
        showing = [run for run in alike if not _is_rendered(document, run)]
        if not showing:
            continue
        # In **甲：**乙**丙：**丁 the parser pairs the middle two, so all are paired afresh if they can be.
        paired = showing if len(alike) % 2 else alike
        if len(paired) % 2 == 0:
            for opening, closing in zip(paired[::2], paired[1::2], strict=True):
                if fix := _repair(document, opening, closing, (start, end)):
                    yield fix
        elif width == 2 and _with_neighbours(document.text, showing[0]).strip("* \n"):
            message = "A ** on this line has no partner, so it shows. Close the bold, or remove it."
            yield Doubt(showing[0][0], "unpaired-bold", message)


def _with_neighbours(text: str, run: Span) -> str:
    return text[max(0, run[0] - 1) : run[1] + 1]


def _is_operator(text: str, run: Span) -> bool:
    """As in 2 ** 8, or the pattern src/**/*.py."""
    start, end = run
    if "/" in (text[start - 1 : start], text[end : end + 1]) and _with_neighbours(text, run).isascii():
        return True
    before, after = _OPERAND_BEFORE.search(text, max(0, start - 2), start), _OPERAND_AFTER.match(text, end)
    if before and after:
        return before[1] == after[1]
    return _POWER.match(text, max(0, start - 2)) is not None


def _repair(document: Structure, opening: Span, closing: Span, line: Span) -> ProposedFix | Doubt | None:
    text = document.text
    marker, inner = text[slice(*opening)], text[opening[1] : closing[0]]
    before = text[opening[0] - 1] if opening[0] > line[0] else " "
    after = text[closing[1]] if closing[1] < line[1] else " "
    words = inner.strip(_BLANKS)
    if not any(character.isalnum() for character in words) or _ARGUMENTS.match(inner):
        return None
    if _STARRED_OUT.match(text, opening[0]) or _SIGNIFICANCE.match(text, closing[1]):
        return None
    if _is_suffix(before, inner[0]):  # As the stars of a hotel are, or the mark of a note.
        if before.isdigit() or _is_rendered(document, closing):
            return None
        if _is_suffix(inner[-1], after) and not _is_misplaced_opening(document, opening, inner):
            message = "These asterisks show. If they are meant as emphasis, put the space before the first."
            return Doubt(opening[0], "stars-or-bold", message)
    if len(marker) == 1 and (words != inner or not has_cjk(words)):
        return None  # Single asterisks are also multiplication signs and footnote marks.
    left = " " if inner[0] in _BLANKS and _needs_space(before, words[0]) else ""
    right = " " if inner[-1] in _BLANKS and after.isalnum() and _needs_space(words[-1], after) else ""
    offset = opening[1] + len(inner) - len(inner.lstrip(_BLANKS))
    masked = document.masked[offset : offset + len(words)]
    cannot_open = _is_blocked(words[0], left or before)
    cannot_close = _is_blocked(words[-1], right or after)
    head = tail = 0
    if (cannot_open or cannot_close) and has_cjk(before + words[0] + words[-1] + after):
        head, tail = _marks_to_move(masked, cannot_open, cannot_close)
        left = " " if cannot_open and not head else left
        right = " " if cannot_close and not tail else right
    elif cannot_close and not cannot_open and words[-1] in ':.,;!?)”"':
        right = " "
    elif cannot_open or cannot_close:
        return None
    cut = len(words) - tail
    new = f"{left}{words[:head]}{marker}{words[head:cut]}{marker}{words[cut:]}{right}"
    if new == text[opening[0] : closing[1]]:
        return None
    kind = "italics" if len(marker) == 1 else "bold"
    if head or tail:
        rule, message = "emphasis-punctuation", f"Moved punctuation outside the {kind}, which did not render."
    else:
        rule, message = "emphasis-spaces", f"Mended the spaces around the {kind}, which did not render."
    return ProposedFix(opening[0], closing[1], new, rule, message, "emphasis")


def _is_suffix(before: str, after: str) -> bool:
    """Whether asterisks between these two characters hang on the end of a word."""
    ends_word = after.isspace() or after in ".,;:!?)]”，。；：、）"
    return ends_word and not before.isspace() and before not in _PAIRS


def _is_misplaced_opening(document: Structure, run: Span, inner: str) -> bool:
    """As in `is** important**`, and not as in `Smith** and Jones**`, where each word has a mark."""
    if _is_rendered(document, run) or not re.match(r"\s(?!(?:and|or)\b)", inner):
        return False
    earlier = document.text[max(0, run[0] - 10) : run[0]]
    is_one_word = earlier[-1].isalpha() and inner.strip().isalpha() and not has_cjk(inner)
    return is_one_word or bool(_LEADS_ON.search(earlier))


def _needs_space(first: str, second: str) -> bool:
    if first.isspace() or first in _PAIRS:
        return False
    return not (has_cjk(first) and has_cjk(second))


def _is_blocked(inside: str, outside: str) -> bool:
    """CommonMark's rule: a marker with punctuation inside it needs a space or punctuation outside."""
    return is_punctuation(inside) and not (outside.isspace() or is_punctuation(outside))


def _marks_to_move(words: str, at_start: bool, at_end: bool) -> tuple[int, int]:
    """How many characters to put outside at each end. Code, links and other markup cannot move."""
    closer = _PAIRS.get(words[0])
    bare = words.rstrip("：，。；！？、:")
    if closer and bare.endswith(closer) and closer not in bare[1:-1]:
        at_start = at_end = True
    head = _movable(words) if at_start else 0
    tail = _movable(words[::-1]) if at_end else 0
    return head, tail


def _movable(words: str) -> int:
    for count, character in enumerate(words):
        if character in _MARKUP or not (is_punctuation(character) or character.isspace()):
            return count
    return 0
