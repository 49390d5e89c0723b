"""Drafts, their working copy, and the tools to write with."""
