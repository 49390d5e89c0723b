"""Writing's part of the desk's catalog."""

from deskhand.toolkit import Catalog
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.editing_tools import edit_draft
from deskhand.writing.files import FILES, FOLDERS
from deskhand.writing.filing_tools import create_draft, restore_drafts, trash_drafts, update_draft
from deskhand.writing.reading_tools import find_drafts, read_draft
from deskhand.writing.resources import DRAFT_RESOURCES
from deskhand.writing.working_copy import DRAFT_FILES

WRITING_CATALOG = Catalog(
    [find_drafts, read_draft, create_draft, edit_draft, update_draft, trash_drafts, restore_drafts],
    tables=[DRAFTS, FOLDERS, FILES],
    syncs=[DRAFT_FILES],
    resources=[DRAFT_RESOURCES],
)
