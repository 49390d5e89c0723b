"""Who wrote what, and how much of the agents' text the writer changed, all worked out from the journal."""

from deskhand.writing.authorship.figures import Authorship, EditShare, authorship_of, edit_share_of

__all__ = ["Authorship", "EditShare", "authorship_of", "edit_share_of"]
