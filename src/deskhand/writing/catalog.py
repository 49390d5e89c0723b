"""Writing's part of the desk's catalog."""

from deskhand.toolkit import Catalog
from deskhand.writing.agent_folders.saving import save_file
from deskhand.writing.agent_folders.syncs import AGENT_FOLDER_SYNCS
from deskhand.writing.assets.in_store import BLOCKS, IMAGES
from deskhand.writing.authorship.credits import CREDITS
from deskhand.writing.comments.margin_tools import (
    delete_comment,
    find_comments,
    place_comment,
    update_comment,
)
from deskhand.writing.comments.tables import COMMENTS, REPLIES
from deskhand.writing.comments.tools import add_comments, resolve_comments
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.editing_tools import edit_draft
from deskhand.writing.editor.comparing import compare_texts, compare_versions, follow_draft
from deskhand.writing.editor.fields import save_draft_field
from deskhand.writing.editor.saving import save_draft
from deskhand.writing.editor.survey import survey_draft
from deskhand.writing.editor.versions import find_cuts, list_versions, restore_cut, restore_section
from deskhand.writing.file_records import FILES, FOLDERS
from deskhand.writing.filing_tools import create_draft, restore_drafts, trash_drafts, update_draft
from deskhand.writing.folder_tools import move_folder
from deskhand.writing.links.carrying_out import MOVED_FILES
from deskhand.writing.links.folder_moves import FOLDER_MOVES, MADE_MOVES, ask_before_moving_drafts
from deskhand.writing.links.tools import complete_link, follow_link, list_backlinks
from deskhand.writing.links.undone_moves import LINKS_AFTER_UNDO
from deskhand.writing.moving_text.tools import move_text
from deskhand.writing.reading_tools import read_draft
from deskhand.writing.replacing.owed import OWED_REPLACEMENTS, UNFINISHED_REPLACEMENTS
from deskhand.writing.replacing.tools import find_matches, list_folders, replace_in_drafts
from deskhand.writing.resources import DRAFT_RESOURCES
from deskhand.writing.search.tools import find_drafts
from deskhand.writing.suggestions.making import ask_before_other_changes
from deskhand.writing.suggestions.tables import SUGGESTING_AGENTS, SUGGESTING_DRAFTS, SUGGESTIONS
from deskhand.writing.suggestions.tools import find_suggestions, resolve_suggestions, set_edit_mode
from deskhand.writing.tidying import tidy_draft
from deskhand.writing.working_copy import DRAFT_FILES, PRIVATE_FOLDERS

WRITING_CATALOG = Catalog(
    [
        find_drafts,
        read_draft,
        create_draft,
        edit_draft,
        update_draft,
        move_folder,
        replace_in_drafts,
        find_matches,
        list_folders,
        move_text,
        tidy_draft,
        trash_drafts,
        restore_drafts,
        add_comments,
        resolve_comments,
        find_comments,
        place_comment,
        update_comment,
        delete_comment,
        save_draft,
        save_file,
        find_suggestions,
        resolve_suggestions,
        set_edit_mode,
        survey_draft,
        follow_link,
        complete_link,
        list_backlinks,
        compare_texts,
        follow_draft,
        list_versions,
        compare_versions,
        restore_section,
        save_draft_field,
        find_cuts,
        restore_cut,
    ],
    tables=[
        DRAFTS,
        FOLDERS,
        FILES,
        FOLDER_MOVES,
        MADE_MOVES,
        OWED_REPLACEMENTS,
        SUGGESTIONS,
        SUGGESTING_AGENTS,
        SUGGESTING_DRAFTS,
        COMMENTS,
        REPLIES,
        CREDITS,
        IMAGES,
        BLOCKS,
    ],
    policies=[ask_before_other_changes, ask_before_moving_drafts],
    syncs=[
        DRAFT_FILES,
        UNFINISHED_REPLACEMENTS,
        MOVED_FILES,
        *LINKS_AFTER_UNDO,
        PRIVATE_FOLDERS,
        *AGENT_FOLDER_SYNCS,
    ],
    resources=[DRAFT_RESOURCES],
)
