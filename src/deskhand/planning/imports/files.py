"""Reading an export from the disk, within limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from deskhand.planning.imports.incoming import MAX_FILE_BYTES, Export, storable, too_large
from deskhand.text.decoding import decode
from deskhand.toolkit import Refusal, invalid

MAX_IN_ARCHIVE = 1_000


def read_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise Refusal("not_found", f"file: “{path}” is not a file.", "Check the path.", field="file")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise invalid("file", f"{path.name} cannot be read ({error.strerror}).", "Check the path.") from None
    if len(data) > MAX_FILE_BYTES:
        raise too_large(f"{path.name} is larger than {MAX_FILE_BYTES // 10**6} MB", MAX_FILE_BYTES)
    return data


def as_text(data: bytes, name: str, export: Export) -> str:
    if not (decoded := decode(data)):
        raise invalid("file", f"{name} is not text.", "Export it again, or save it as “CSV UTF-8”.")
    if decoded.is_doubtful:
        problem = (
            f"{name} does not say which encoding it is in, and has too few letters beyond English to tell."
        )
        raise invalid("file", problem, "Save it as “CSV UTF-8”.")
    if decoded.is_guess:
        export.warnings.add(
            f"{storable(name)} was read as {decoded.encoding}. If any letters look wrong, save it as UTF-8."
        )
    return decoded.text


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def csv_files_in(data: bytes, export: Export) -> Iterator[tuple[str, bytes]]:
    """The name and content of each CSV file in a ZIP archive. Nothing is written to the disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in _csv_members(archive, export):
                # Asking for the declared size bounds what is unpacked, even if that size is a lie.
                with archive.open(member) as file:
                    yield _name_of(member), file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise invalid(
            "file", "this ZIP archive is damaged or has a password.", "Download it again."
        ) from None


def _name_of(member: zipfile.ZipInfo) -> str:
    """Windows PowerShell packs a folder with backslashes in its paths."""
    return member.filename.replace("\\", "/").rpartition("/")[2]


def _csv_members(archive: zipfile.ZipFile, export: Export) -> list[zipfile.ZipInfo]:
    if len(archive.infolist()) > MAX_IN_ARCHIVE:
        raise too_large(f"the archive holds more than {MAX_IN_ARCHIVE:,} files", MAX_IN_ARCHIVE)
    members = []
    for member in archive.infolist():
        name = _name_of(member)
        if member.filename.endswith(("/", "\\")) or name.startswith(("._", ".DS_Store")):
            continue  # What macOS adds when it packs a folder.
        if name.lower().endswith(".csv"):
            members.append(member)
        else:
            export.leave_out(name, "file", "It is not a CSV file.")
    if not members:
        next_step = "Give a Todoist backup. Save a spreadsheet as “CSV UTF-8” first."
        raise invalid("file", "this archive holds no CSV file.", next_step)
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise invalid(
            "file", "this archive is packed in an unusual way.", "Unpack it, and give its CSV files."
        )
    if sum(member.file_size for member in members) > MAX_FILE_BYTES:
        raise too_large(f"the archive unpacks to more than {MAX_FILE_BYTES // 10**6} MB", MAX_FILE_BYTES)
    return members
