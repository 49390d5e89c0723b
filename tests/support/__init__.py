"""What tests of several packages share."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest


class FixedClock:
    """Stands still until a test moves it."""

    def __init__(self, start="2027-05-10T07:00:00+00:00"):
        self.set(start)

    def __call__(self):
        return self.now

    def set(self, moment):
        self.now = datetime.fromisoformat(moment).astimezone(UTC)

    def advance(self, **delta):
        self.now += timedelta(**delta)


def ok(result):
    assert "error" not in result, result["error"]
    return result


def refused(result, code):
    """The error of a result that must have failed with this code."""
    assert result.get("error", {}).get("code") == code, result
    return result["error"]


def missing(reason):
    """Skip for want of a program or the corpora, except in CI, which must have them."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def corpus(name):
    """The path of an outside test file."""
    folder = os.environ.get("DESKHAND_CORPORA")
    if not folder or not (Path(folder) / name).exists():
        missing(f"Set DESKHAND_CORPORA to a folder that holds {name}.")
    return Path(folder) / name
