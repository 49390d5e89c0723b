"""The final review: one query to a model that has no tools, whose reply code checks before it is stored."""
