"""The documents' part of the desk's catalog."""

from deskhand.documents.copies import COPIED_PARTS
from deskhand.documents.export_tool import export_drafts
from deskhand.documents.importing.tool import import_document
from deskhand.documents.importing.undone_images import UNDONE_IMAGES
from deskhand.documents.owed_suggestions import OWED_PARTS, OWED_SUGGESTIONS
from deskhand.documents.saved_files import STORED_EXPORTS
from deskhand.toolkit import Catalog

DOCUMENTS_CATALOG = Catalog(
    [export_drafts, import_document],
    tables=[COPIED_PARTS, STORED_EXPORTS, OWED_PARTS],
    syncs=[*UNDONE_IMAGES, OWED_SUGGESTIONS],
)
