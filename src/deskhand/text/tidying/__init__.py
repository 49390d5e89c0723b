"""Repairing Markdown in place. `rounds` runs the rules, and `checking` vets what they propose."""
