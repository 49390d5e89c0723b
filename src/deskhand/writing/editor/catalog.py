"""The editor's part of the desk's catalog."""

from deskhand.writing.editor.comparing import compare_texts, compare_versions, follow_draft
from deskhand.writing.editor.survey import survey_draft
from deskhand.writing.editor.versions import find_cuts, list_versions, restore_cut, restore_section

EDITOR_TOOLS = [
    survey_draft,
    compare_texts,
    follow_draft,
    list_versions,
    compare_versions,
    restore_section,
    find_cuts,
    restore_cut,
]
