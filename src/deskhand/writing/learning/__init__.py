"""Turning the corrections that the writer keeps making into proposed rules."""
