"""The desk's settings, and its sense of time."""
