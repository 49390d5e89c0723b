"""Downloading the whole desk."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import FileResponse

from deskhand.desk.archive import exporting
from deskhand.web.given import TheDesk

router = APIRouter()


def _folder() -> Iterator[Path]:
    """It is removed once the response has been sent."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


@router.get("/export", response_class=FileResponse)
def export(desk: TheDesk, folder: Annotated[Path, Depends(_folder)]) -> FileResponse:
    """The archive that `deskhand export` writes. Its manifest names any image that could not be read."""
    file = folder / "deskhand.zip"
    exporting.export(desk, file)
    return FileResponse(file, media_type="application/zip", filename=file.name)
