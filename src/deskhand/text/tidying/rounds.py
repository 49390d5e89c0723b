"""Running the rules until none has anything left to repair."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deskhand.text.characters import with_line_feeds
from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.front_matter import BYTE_ORDER_MARK, split_front_matter
from deskhand.text.tidying.checking import apply_fixes, harmful_fixes
from deskhand.text.tidying.emphasis import emphasis
from deskhand.text.tidying.excerpt import excerpt_of
from deskhand.text.tidying.fixes import Doubt, ProposedFix
from deskhand.text.tidying.headings import heading_levels, heading_markers
from deskhand.text.tidying.lists import lists, tabbed_lists
from deskhand.text.tidying.strays import doubtful_code, doubtful_marks, strays
from deskhand.text.tidying.structure import Structure

_RULES = (heading_markers, heading_levels, tabbed_lists, lists, strays, emphasis)
_MAX_ROUNDS = 8
_MAX_ATTEMPTS = 4
_LINE_ENDING = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class Note:
    rule: str
    line: int
    """Counted from 1: in the given text for a repair, and in the tidied text for a warning."""
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}"


@dataclass(frozen=True)
class Tidied:
    text: str
    repairs: list[Note]
    warnings: list[Note]


@without_collecting()
def normalize_markdown(text: str) -> Tidied:
    """Repair Markdown that no longer renders as it was meant to, and leave every other character alone.

    What might be meant either way is left, with a warning. Tidying the result again changes nothing.
    """
    bare = text.lstrip(BYTE_ORDER_MARK)
    repairs = [Note("byte-order-mark", 1, "Removed the byte order mark.")] if bare != text else []
    head, body = split_front_matter(bare)
    first_line = len(_LINE_ENDING.findall(head)) + 1
    excerpt = excerpt_of(whole := with_line_feeds(body))
    if not excerpt.text:
        return Tidied(bare, repairs, [])
    # For each line, the given line that it came from. A new blank line takes that of the line above.
    document, origins = Structure(excerpt.text), excerpt.origins
    added: list[int] = []
    mended: list[Note] = []
    for _ in range(_MAX_ROUNDS):
        repaired, fixes, doubts = _round(document)
        if not fixes:
            lines = _line_indexes(document.text, (doubt.start for doubt in doubts))
            warnings = [
                Note(
                    doubt.rule, first_line + origins[line] + bisect_left(added, origins[line]), doubt.message
                )
                for doubt, line in zip(doubts, lines, strict=True)
            ]
            if mended:
                body = _with_endings(excerpt.put_back(whole, document.text, origins), body, added)
            return Tidied(head + body, repairs + sorted(mended, key=lambda note: note.line), warnings)
        new = []
        for fix, line in zip(fixes, _line_indexes(document.text, (fix.start for fix in fixes)), strict=True):
            mended.append(Note(fix.rule, first_line + origins[line], fix.message))
            if fix.new.endswith("\n"):
                new.append(origins[line - 1])
        document, origins, added = repaired, sorted(origins + new), sorted(added + new)
    message = "Each repair here led to another, so the text was left as it is."
    return Tidied(bare, repairs, [Note("unsettled", first_line, message)])


def _round(document: Structure) -> tuple[Structure, list[ProposedFix], list[Doubt]]:
    """Apply every fix that passes the check. The others become doubts."""
    findings = [finding for rule in _RULES for finding in rule(document)]
    doubts = [finding for finding in findings if isinstance(finding, Doubt)]
    proposed = sorted(finding for finding in findings if isinstance(finding, ProposedFix))
    refused: set[ProposedFix] = set()
    for _ in range(_MAX_ATTEMPTS):
        fixes = list(_compatible([fix for fix in proposed if fix not in refused]))
        if not fixes:
            break
        repaired = Structure(apply_fixes(document.text, fixes))
        harmful = harmful_fixes(document, repaired, fixes)
        if not harmful:
            return repaired, fixes, []
        refused |= harmful
    doubts += *doubtful_code(document), *doubtful_marks(document)  # They fix nothing, so wait for the end.
    message = "This may not render as meant, but no repair was safe. Look at its markers."
    return document, [], sorted(doubts + [Doubt(fix.start, fix.rule, message) for fix in proposed])


def _compatible(fixes: list[ProposedFix]) -> Iterator[ProposedFix]:
    """What is left out here is proposed again in the next round."""
    # Levels can be judged only once every heading is one.
    levels_wait = any(fix.rule == "heading-marker" for fix in fixes)
    last = None
    for fix in fixes:
        if levels_wait and fix.rule == "heading-level":
            continue
        # Fixes that touch could each add the same space. A new blank line touches nothing.
        if not last or fix.start > last.end or (last.start == last.end < fix.end):
            yield fix
            last = fix


def _line_indexes(text: str, positions: Iterable[int]) -> Iterator[int]:
    line = passed = 0
    for position in positions:
        line += text.count("\n", passed, position)
        passed = position
        yield line


def _with_endings(text: str, original: str, added: list[int]) -> str:
    """Each line has the original's. One that was added has that of the line above, whose index is given."""
    if "\r" not in original:
        return text
    endings = [*_LINE_ENDING.findall(original), ""]
    origins = sorted([*range(len(endings)), *added])
    return "".join(line + endings[origin] for line, origin in zip(text.split("\n"), origins, strict=True))
