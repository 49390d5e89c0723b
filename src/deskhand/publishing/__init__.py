"""Sending a draft to another service: one flow, and a sub-package for each destination."""
