"""Connections to other services, their secrets, and the one HTTP client."""
