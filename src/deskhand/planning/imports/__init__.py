"""Bringing tasks in from other programs."""
