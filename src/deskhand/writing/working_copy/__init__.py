"""The drafts folder as the store's working copy. docs/drafts.md has the rules."""

from deskhand.writing.working_copy.sync import (
    DRAFT_FILES,
    PRIVATE_FOLDERS,
    catch_up,
    follow_private_folders,
    open_copy,
    refresh_all,
    refresh_before_writing,
    refresh_draft,
    refresh_named,
    scan_all,
)

__all__ = [
    "DRAFT_FILES",
    "PRIVATE_FOLDERS",
    "catch_up",
    "follow_private_folders",
    "open_copy",
    "refresh_all",
    "refresh_before_writing",
    "refresh_draft",
    "refresh_named",
    "scan_all",
]
