"""Making a file of a draft or a book. The tool, the command line and the app all come through here."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from deskhand.documents.compiling import compile_part
from deskhand.documents.gathering import gather_parts
from deskhand.documents.html.epub import epub_file
from deskhand.documents.html.page import html_page
from deskhand.documents.images import BookImages, not_convertible, read_images
from deskhand.documents.language import language_of
from deskhand.documents.markdown_file import MarkdownFile, without_comments
from deskhand.documents.notices import warn_of_images, warn_of_texts
from deskhand.documents.parts import Book
from deskhand.documents.pictures import Picture, picture_of, placeholder
from deskhand.documents.request import Exported, ExportRequest
from deskhand.documents.word.exporting import export_word
from deskhand.text import count_words
from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.document import Document
from deskhand.text.markdown.nodes import plain_text
from deskhand.toolkit import Message, Refusal, Session, Transaction, invalid, joined
from deskhand.writing.books.tree import folder_named, read_folders
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.lookup import open_draft
from deskhand.writing.paths import file_name_for, stem_of
from deskhand.writing.working_copy import refresh_all, refresh_named


@without_collecting()
def export(session: Session, request: ExportRequest) -> Exported:
    """What the file could not take is among the session's warnings."""
    with session.working("Exporting") as job:

        def report(doing: str) -> None:
            job.doing = doing
            session.progress(f"{doing}…")

        return _export(session, request, report)


def _export(session: Session, request: ExportRequest, report: Callable[[str], None]) -> Exported:
    _check(request)
    refresh_named(session, request.drafts or ())
    book = _gathered(session, request)

    def tell(doing: str, index: int) -> None:
        if index < len(book.chapters):
            report(f"{doing} chapter {index + 1:,} of {len(book.chapters):,}")

    @cache
    def compiled(index: int) -> Document:
        tell("Reading", index)
        return compile_part(book, index)

    titles = [_title_of(compiled(index)) for index in book.chapters]
    book = replace(book, title=book.title or titles[0])
    warn_of_texts(session, book, compiled, request.format)
    images = read_images(session, book, compiled)
    content = _content(session, request, book, compiled, images, lambda index: tell("Writing", index))
    name = f"{stem_of(file_name_for(book.title))}.{request.format}"
    return Exported(name, content, titles, book.words, sorted({part.draft for part in book.parts}))


def _check(request: ExportRequest) -> None:
    if bool(request.drafts) == (request.folder is not None):
        raise invalid("drafts", "give either drafts or a folder.", Message(agent="Leave the other out."))
    for_word = {
        "since": (request.since, "tracked changes"),
        "comments": (request.comments, "comments"),
        "template": (request.template, "a template's styles"),
        "look": (request.look != "plain", "manuscript format"),
    }
    for field, (is_asked, what) in for_word.items():
        if is_asked and request.format != "docx":
            raise invalid(field, f"only a Word file can have {what}.", "Leave that out, or choose docx.")


def _gathered(session: Session, request: ExportRequest) -> Book:
    with session.read() as tx:
        may_need_others = request.folder is not None or any(
            "![" in each.text for each in _chapters(tx, request)[1]
        )
    if may_need_others:
        refresh_all(session, about=request.folder)
    clean = without_comments if request.format == "md" else str
    with session.read() as tx:
        name, chapters = _chapters(tx, request)
        parts = gather_parts(tx, chapters, lambda draft: clean(draft.text))
    words = sum(count_words(part.text[part.start : part.end]).words for part in parts)
    title, author = (" ".join((each or "").split()) for each in (request.title, request.author))
    return Book(parts, title or name, author, request.look, words)


def _chapters(tx: Transaction, request: ExportRequest) -> tuple[str, list[Draft]]:
    """With the name of the folder that they are in, if they are several."""
    if request.folder is None:
        named = (open_draft(tx, name, f"drafts[{at}]") for at, name in enumerate(request.drafts or ()))
        drafts = list({draft.id: draft for draft in named}.values())
        folders = {draft.path.rpartition("/")[0] for draft in drafts}
        path = folders.pop() if len(folders) == 1 else ""
    else:
        folder = folder_named(read_folders(tx), request.folder, "folder")
        path, drafts = folder.path, [tx.require(DRAFTS, each.id) for each in folder.chapters()]
    if not drafts:
        raise Refusal("not_found", "folder: there are no drafts yet.", "Write one first.", field="folder")
    return (path.rpartition("/")[2] or "Drafts") if drafts[1:] else "", drafts


def _title_of(document: Document) -> str:
    return " ".join((plain_text(document.title_nodes).strip() or document.title).split()) or "Untitled"


def _content(
    session: Session,
    request: ExportRequest,
    book: Book,
    compiled: Callable[[int], Document],
    images: BookImages,
    on_chapter: Callable[[int], None],
) -> bytes:
    if request.format == "html" and images.missing:  # A page is pasted and published as it is.
        problems = list(dict.fromkeys(images.missing.values()))[:10]
        problem = joined(f"“{book.title}” is not ready, and nothing was written.", *problems)
        raise Refusal("conflict", problem, "Put that right, then try again.", problems=problems)
    pictures = _pictures(images) if request.format in ("docx", "epub") else {}
    warn_of_images(session, images, request.format)
    sample = " ".join(plain_text(compiled(index).blocks[:200]) for index in book.chapters[:5])
    language = language_of(sample)
    match request.format:
        case "md":
            return MarkdownFile(book, compiled, images.found).text().encode(errors="replace")
        case "html":
            return html_page(book, compiled, images.found, language, session.warn).encode()
        case "epub":
            return epub_file(
                book, compiled, pictures, language=language, now=session.now, on_chapter=on_chapter
            )
        case "docx":
            return export_word(session, request, book, compiled, pictures, language, on_chapter)


def _pictures(images: BookImages) -> dict[tuple[int, str], Picture]:
    """One that cannot be read joins the missing ones, and each of those gets a placeholder."""
    converted, pictures = cache(picture_of), {}
    for key, image in images.found.items():
        if picture := converted(*image):
            pictures[key] = picture
        else:
            images.missing[key] = not_convertible(key[1])
    return pictures | {key: placeholder() for key in images.missing}
