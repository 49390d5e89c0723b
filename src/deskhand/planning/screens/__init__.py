"""The person's own tools, which give the app each screen in one call."""
