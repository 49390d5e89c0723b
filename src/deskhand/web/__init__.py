"""The app's server: the tools over HTTP, live events, sign-in and the built front end. It decides nothing."""
