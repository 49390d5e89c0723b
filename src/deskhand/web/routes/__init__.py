"""One module for each family of routes. Its `router` is served by being here."""
