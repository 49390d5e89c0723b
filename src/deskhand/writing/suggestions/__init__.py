"""Edits that wait, apart from the text, until the writer accepts them."""
