"""Authorship's and learning's part of the desk's catalog."""

from deskhand.toolkit import Catalog
from deskhand.writing.authorship.tools import get_authorship, get_writing_report

LEARNING_CATALOG = Catalog([get_authorship, get_writing_report])
