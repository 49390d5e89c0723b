"""The editor's part of the desk's catalog."""

from deskhand.writing.editor.comparing import compare_texts, compare_versions
from deskhand.writing.editor.survey import survey_draft

EDITOR_TOOLS = [survey_draft, compare_texts, compare_versions]
