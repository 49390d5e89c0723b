"""Writing an archive."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from deskhand.archive import layout
from deskhand.documents.owed_suggestions import OWED_PARTS, store_owed
from deskhand.erasure.discarded import OWED_ERASURES, finish_erasing
from deskhand.settings.desk_like import DeskLike
from deskhand.settings.values import settings_of
from deskhand.store.transfer import Row, Transfer, transferring
from deskhand.text.image_names import is_image
from deskhand.text.short_forms import counted
from deskhand.toolkit import Message, Refusal, Session, Table
from deskhand.version import __version__
from deskhand.writing.assets import Assets, assets_in, holding_assets, open_assets
from deskhand.writing.drafts import DRAFTS, in_trash
from deskhand.writing.file_records import current_folder
from deskhand.writing.replacing.owed import OWED_REPLACEMENTS, finish_replacing
from deskhand.writing.working_copy import scan_all

_MAX_NAMED = 20
_FINISHING: dict[Table[Any], Callable[[Session], None]] = {
    OWED_PARTS: store_owed,
    OWED_REPLACEMENTS: finish_replacing,
    OWED_ERASURES: finish_erasing,
}


@dataclass(frozen=True)
class _ArchiveWriter:
    zipped: ZipFile
    now: datetime

    def member(self, name: str, *, at: datetime | None = None, compression: int = ZIP_DEFLATED) -> IO[bytes]:
        # A ZIP file's times have no zone, and are read as local.
        member = ZipInfo(name, (at or self.now).astimezone().timetuple()[:6])
        member.compress_type, member.external_attr = compression, 0o644 << 16
        return self.zipped.open(member, "w", force_zip64=True)


def export(desk: DeskLike, file: Path) -> list[str]:
    """Write the desk as it is at one moment, while others go on writing. Gives warnings."""
    if os.path.lexists(file):
        problem = f"{file} exists already, and an export overwrites nothing."
        raise Refusal("conflict", problem, "Name a new file.", field="file")
    store, session = desk.executor.store, desk.executor.session(desk.owner, "export")
    scan_all(session)
    on_disk = None if desk.hosting else open_assets(session)
    with session.working("Writing the archive"), _new_zip(file) as zipped, ExitStack() as held:
        archive = _ArchiveWriter(zipped, store.clock())
        if on_disk:
            held.enter_context(holding_assets(session))
        with _snapshot(session) as transfer:
            assets = on_disk or assets_in(transfer.tx)
            images = list(_write_images(archive, assets, session))
            if on_disk:  # The store has those of undone imports, which a redo will need.
                images += list(_write_images(archive, assets_in(transfer.tx), session, apart_from=images))
            held.close()
            drafts = list(_write_markdown(archive, transfer))
            _name_the_rest(assets, drafts, session)
            _name_unexported_tables(transfer, session)
            files = layout.files_of_rows(transfer)
            manifest = layout.ArchiveManifest(
                format="deskhand-archive",
                version=layout.VERSION,
                schemas={history.name: history.revisions[-1] for history in store.migrations},
                deskhand=__version__,
                exported_at=transfer.tx.now,
                timezone=settings_of(transfer.tx).zone.key,
                rows={name: _write_rows(archive, name, rows) for name, rows in files.items()},
                images=images,
                warnings=session.warnings,
                plugins=transfer.plugins(),
            )
        with archive.member(layout.MANIFEST) as stream:
            stream.write(manifest.model_dump_json(indent=2).encode())
    return session.warnings


@contextmanager
def _snapshot(session: Session) -> Iterator[Transfer]:
    """One in which no change owes parts, since an archive carries only those that are stored."""
    while True:
        with transferring(session.runtime.store, session.caller.owner, writable=False) as transfer:
            if not any(transfer.tx.count(table) for table in _FINISHING):
                yield transfer
                return
        for finish in _FINISHING.values():
            finish(session)


@contextmanager
def _new_zip(file: Path) -> Iterator[ZipFile]:
    """It gets its name only once it is whole."""
    unfinished = file.with_name(f".{file.name}.unfinished")
    try:
        unfinished.unlink(missing_ok=True)
        unfinished.touch(0o600)
        with unfinished.open("wb") as stream:
            with ZipFile(stream, "w") as zipped:
                yield zipped
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(file)
    except OSError as error:
        problem = f"The archive could not be written to {file} ({error.strerror})."
        raise Refusal(
            "unavailable", problem, "Choose a place that has room and can be written to."
        ) from error
    finally:
        with suppress(OSError):
            unfinished.unlink()


def _write_rows(archive: _ArchiveWriter, name: str, rows: Iterable[Row]) -> int:
    count = 0
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
    # The wrapper gathers lines, which are slow to compress one by one.
    with TextIOWrapper(archive.member(name), encoding="utf-8", newline="") as stream:
        for row in rows:
            stream.write(encode(row) + "\n")
            count += 1
    return count


def _write_markdown(archive: _ArchiveWriter, transfer: Transfer) -> Iterator[str]:
    tx = transfer.tx
    rows = tx.values(
        DRAFTS, ["id", "path", "updated_at", "live_path"], ~in_trash(), folder=current_folder(tx)
    )
    # A draft whose file is away gives way to one that has taken its path.
    for row in {row.path: row for row in sorted(rows, key=lambda row: bool(row.live_path))}.values():
        with archive.member(layout.DRAFTS_FOLDER + row.path, at=row.updated_at) as stream:
            stream.write(tx.require(DRAFTS, row.id).text.encode())
        yield row.path


def _write_images(
    archive: _ArchiveWriter, assets: Assets, session: Session, apart_from: Collection[str] = ()
) -> Iterator[str]:
    for path in sorted(set(assets.images()).difference(apart_from)):
        try:
            # A member cannot be taken out again, so a failure halfway has to be found first.
            with assets.open(path) as source:
                while source.read(2**20):
                    pass
            source = assets.open(path)
        except OSError as error:
            session.warn(f"The image {path} cannot be read ({error.strerror}), and is not in the archive.")
            continue
        with source, archive.member(layout.DRAFTS_FOLDER + path, compression=ZIP_STORED) as stream:
            shutil.copyfileobj(source, stream)
        yield path


def _name_the_rest(assets: Assets, drafts: list[str], session: Session) -> None:
    """Whoever moves a desk may then delete its old folder."""
    for sentence in assets.others():
        session.warn(f"Not in the archive: {sentence}")
    if rest := sorted(path for path in set(assets.paths()).difference(drafts) if not is_image(path)):
        named = ", ".join(rest[:_MAX_NAMED]) + (", and more" if len(rest) > _MAX_NAMED else "")
        left_out = f"{counted(len(rest), 'file')} of the drafts folder ({named})"
        problem = f"Not in the archive, which holds only drafts and images: {left_out}."
        session.warn(Message(problem, terminal="`deskhand backup` copies every file."))


def _name_unexported_tables(transfer: Transfer, session: Session) -> None:
    for name, table in layout.plugin_tables(transfer).items():
        if not table.exported and transfer.tx.count(transfer.tx.tables[name]):
            session.warn(f"Not in the archive: the table {name}, which its plugin does not export.")
