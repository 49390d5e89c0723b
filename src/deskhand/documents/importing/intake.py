"""All that a Word file would bring to the desk, worked out before the store is locked."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from deskhand.documents.importing.changes import ChangeFinder, in_order
from deskhand.documents.importing.comparing import Comparison, IsMeant
from deskhand.documents.importing.exchanges import exchanges
from deskhand.documents.importing.formatting import reformatted
from deskhand.documents.importing.origin import Origin, find_origin, made_from
from deskhand.documents.importing.placing import Targets
from deskhand.documents.importing.returned import Edit, ReturnedText
from deskhand.documents.importing.sent import SentText
from deskhand.documents.importing.settling import (
    is_beyond_typesetting,
    is_visible,
    settled,
    without_lost_chapters,
)
from deskhand.documents.importing.threads import Spot, Thread, spots_in, threads_of
from deskhand.documents.markdown.converting import Converter, block_of
from deskhand.documents.parts import Book, Part
from deskhand.documents.word.paragraphs import paragraphs_of_book
from deskhand.documents.word.reader.document import WordFile, read_word
from deskhand.documents.word.reader.package import too_large
from deskhand.documents.word.reader.pieces import (
    Image,
    Piece,
    all_pieces,
    as_text,
    as_words,
    lines_of,
    text_of,
)
from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.document import is_on_the_web
from deskhand.text.passages import Passage
from deskhand.text.short_forms import clip, counted, first_names
from deskhand.toolkit import Session, invalid
from deskhand.writing.comments.tables import MAX_COMMENT_LENGTH
from deskhand.writing.drafts import DRAFTS, check_size
from deskhand.writing.editors import editor_name
from deskhand.writing.images import MAX_IMAGE_BYTES, media_type_of, store_image_for
from deskhand.writing.lookup import open_draft
from deskhand.writing.paths import file_name_for, stem_of
from deskhand.writing.suggestions.making import Offer

NEW = "new"
"""In place of the id of a draft that is yet to be made."""
MAX_CHANGES = 20_000

_NO_NAMES = ("", "author", "unknown", "unknown author")
_MAX_QUOTED = 5


@dataclass(frozen=True)
class Request:
    content: bytes
    path: str
    """Within the drafts folder, or only the name of a file from elsewhere."""
    into: str | None
    author: str | None
    as_new: bool
    dry_run: bool


@dataclass(frozen=True)
class Intake:
    origin: Origin
    new_path: str | None
    offers: list[Offer]
    threads: list[Thread]
    left_out: list[str]


@without_collecting()
def work_out(session: Session, request: Request, progress: Callable[[str], None]) -> Intake:
    progress("Reading the file…")
    word = read_word(request.content, posixpath.basename(request.path))
    return _Work(session, request, word).intake(progress)


class _Work:
    def __init__(self, session: Session, request: Request, word: WordFile) -> None:
        self._session = session
        self._request = request
        self._word = word
        self._left_out = word.left_out
        self._title = _title_of(word, request.path)
        self._new_path = posixpath.join(posixpath.dirname(request.path), file_name_for(self._title))
        self._stored = cache(self._store_image)

    def intake(self, progress: Callable[[str], None]) -> Intake:
        word, request = self._word, self._request
        progress("Looking for its draft…")
        with self._session.read() as tx:
            into = open_draft(tx, request.into, "into") if request.into else None
            found = None if request.as_new else find_origin(tx, word, self._title, into)
        pieces = settled(word.pieces, found.copy if found else None)
        origin = found or self._as_new_draft(pieces)
        book = origin.book
        if lost := sum(book.parts[index].is_lost for index in book.chapters):
            pieces = list(without_lost_chapters(pieces, book))
            self._left_out.add(f"The changes to {counted(lost, 'chapter')} that the desk no longer has")
        progress("Comparing it with what went out…" if found else "Making a new draft…")
        sent = SentText(paragraphs_of_book(book, has_front=origin.copy is not None))
        body = Comparison(sent, ReturnedText(pieces), self._is_meant(found))
        comparisons = [body, *body.notes()]
        for each in comparisons if origin.is_marked and any(part.pictures for part in book.parts) else ():
            author = self._untracked_author
            each.returned.edits += exchanges(self._session, each, book.parts, word.package, author)
        offers = list(self._offers(comparisons, origin, progress))
        threads = self._threads(comparisons, book, has_lost=bool(lost))
        is_known = origin.is_marked and not _lacks_a_note(book)
        for words in (words for each in comparisons if is_known for words in reformatted(each)):
            self._left_out.add("Formatting and links that were changed with tracking off", words)
        for words, is_tracked in word.margins:
            if any(map(str.isalpha, words)) and (is_tracked or not found):
                self._left_out.add("Headers and footers", words)
        new_path = self._new_path if book.parts[0].draft == NEW else None
        return Intake(origin, new_path, offers, threads, list(self._sentences()))

    def _as_new_draft(self, pieces: list[Piece]) -> Origin:
        text = Converter(partial(self._link_to, NEW), self._left_out).draft(pieces)
        if not text and not as_words(text_of(pieces)):
            missed = " ".join(f"It has only this: {each}" for each in list(self._sentences())[:1])
            raise invalid("path", "this document has no text.", missed or "Check that it is the right file.")
        check_size(text, "path")
        part = Part(NEW, 0, text, self._title)
        with self._session.read() as tx:
            return (None if self._request.as_new else made_from(tx, part)) or Origin(Book([part]))

    def _is_meant(self, found: Origin | None) -> IsMeant:
        if found is None:
            return lambda *_: False
        return is_visible if found.is_marked else partial(is_beyond_typesetting, self._titles(found.book))

    def _titles(self, book: Book) -> list[str]:
        with self._session.read() as tx:
            rows = tx.values(DRAFTS, ["title"], DRAFTS.c.id.in_([each.draft for each in book.parts]))
        return [self._word.title, *(row.title for row in rows)]

    def _offers(
        self, comparisons: list[Comparison], origin: Origin, progress: Callable[[str], None]
    ) -> Iterator[Offer]:
        count = sum(len(each.returned.edits) for each in comparisons)
        if count > MAX_CHANGES:
            raise too_large(f"this file has more than {MAX_CHANGES:,} tracked changes", MAX_CHANGES)
        progress(f"Placing {counted(count, 'tracked change')}…" if count else "Looking for changes…")
        targets = Targets(
            origin.book.parts, lambda part, image: self._link_to(part.draft, image), self._left_out
        )
        changes, author = [], self._untracked_author
        for comparison in comparisons:
            finder = ChangeFinder(comparison, targets)
            edits = list(comparison.edits(author))
            if _lacks_a_note(origin.book) and any(each.is_untracked for each in edits):
                edits = [each for each in edits if not each.is_untracked]
                self._left_out.add(
                    "Changes to an embedded note that the desk no longer has, and any made with tracking off"
                )
            changes += finder.changes(edits)
            for edit in (each for each in finder.unplaced if origin.is_marked or not each.is_untracked):
                words = text_of(edit.pieces) or comparison.sent.text[edit.start : edit.end]
                self._left_out.add("Changes to words that are in no draft, such as a title page's", words)
        for target, passage, edit, group in in_order(changes):
            author, *others = dict.fromkeys(map(self._name, edit.authors))
            reason = _reason(edit, passage, others)
            yield Offer(
                target.part.draft, target.part.version, passage, author, reason, edit.is_untracked, group
            )

    def _threads(self, comparisons: list[Comparison], book: Book, *, has_lost: bool) -> list[Thread]:
        comments = [
            replace(each, author=self._name(each.author)) for each in self._word.comments if each.text
        ]
        for each in (each for each in comments if len(each.text) > MAX_COMMENT_LENGTH):
            self._left_out.add("The ends of very long comments", each.text[MAX_COMMENT_LENGTH - 1 :])
        spots = dict(spots_in(comparisons, book)) if comments else {}
        return threads_of(comments, spots, None if has_lost else Spot(book.chapters[0], None))

    def _name(self, name: str) -> str:
        """Word can be set to call everyone Author."""
        return editor_name(self._request.author or name if name.lower() in _NO_NAMES else name)

    @cached_property
    def _untracked_author(self) -> str:
        word = self._word
        revisions = (each.inserted or each.deleted for each in all_pieces(word.pieces))
        named = Counter(
            [*(each.author for each in revisions if each), *(each.author for each in word.comments)]
        )
        names = [self._request.author or "", word.saved_by, *(name for name, _ in named.most_common())]
        return next((name for name in names if name.lower() not in _NO_NAMES), "")

    def _link_to(self, draft_id: str, image: Image) -> str | None:
        link = image.address if is_on_the_web(image.address) else self._stored(draft_id, image.part)
        if link is None:
            why = "Pictures that are missing from the file, too large, or in a format that no browser shows"
            self._left_out.add(why, image.description or image.name)
        return link

    def _store_image(self, draft_id: str, part: str) -> str | None:
        content = self._word.package.content(part)
        if not content or len(content) > MAX_IMAGE_BYTES or media_type_of(content) is None:
            return None
        if self._request.dry_run:
            return posixpath.basename(part)
        with self._session.read() as tx:
            path = self._new_path if draft_id == NEW else tx.require(DRAFTS, draft_id).path
        return store_image_for(self._session, path, path, content)

    def _sentences(self) -> Iterator[str]:
        for why, passages in self._left_out.passages.items():
            quoted = [f"“{clip(each, 70)}”" for each in dict.fromkeys(passages) if each]
            yield f"{why}: {first_names(quoted, _MAX_QUOTED)}." if quoted else f"{why}."


def _lacks_a_note(book: Book) -> bool:
    """What it said is still in the file, where it would look like the editor's own writing."""
    return any(each.is_lost and each.host is not None for each in book.parts)


def _title_of(word: WordFile, path: str) -> str:
    """Its opening heading, or else the file's name. The title among its properties is often a template's."""
    lines = lines_of(each for each in word.pieces if not each.inserted)
    first = next((line for line in lines if as_words(text_of(line))), [])
    is_titled = block_of(first)[:2] == ("heading", 1)
    return clip(as_words(text_of(first) if is_titled else as_text(stem_of(path))), 200) or "Untitled"


def _reason(edit: Edit, passage: Passage, others: list[str]) -> str:
    """Only what the words before and after do not show."""
    if others:
        return f"With what {first_names(others)} changed in the same words."
    if any(map(str.isalnum, passage.old + passage.new)):
        return "One half of a move." if edit.is_move else ""
    if lines := passage.new.count("\n") - passage.old.count("\n"):
        return "Splits the paragraph." if lines > 0 else "Joins two paragraphs."
    return "Changes the spacing." if (passage.old + passage.new).isspace() else ""
