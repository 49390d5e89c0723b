"""Saying in plain words why a model gave no answer, and what to do about it."""

import re
from collections.abc import Mapping

from pydantic_ai import exceptions as errors

from deskhand.text.short_forms import clip
from deskhand.toolkit import Refusal

_LONGEST_QUOTE = 300
_CONTEXT = re.compile(r"context (size|length|window)", re.IGNORECASE)
_CHECK_ADDRESS = "Check the model and model_url settings."


def unavailable(label: str, reason: str, what: str, next_step: str, *, retry: bool) -> Refusal:
    return Refusal("unavailable", f"The model {label} {what}.", next_step, reason=reason, retry=retry)


def cut_off(label: str) -> Refusal:
    return unavailable(label, "cut_off", "broke off in the middle of its answer", "Try again.", retry=True)


def explain(error: Exception, label: str, key: str | None, where_key_goes: str) -> Refusal:
    """Of the error's own text, only the server's message is passed on, and that without the key."""
    if refusal := _own_refusal(error):
        return refusal
    status = error.status_code if isinstance(error, errors.ModelHTTPError) else None
    said = _quote(error, key)
    if isinstance(error, errors.ModelAuthenticationError) or status in (401, 403):
        # Servers quote part of a wrong key, which no search for the whole key would find.
        what = "did not accept the key" if key else "wants a key"
        return unavailable(label, "key", what, f"Put a valid one in {where_key_goes}.", retry=False)
    if isinstance(error, errors.ModelQuotaExceededError):
        return unavailable(label, "quota", "has no credit left", "Check your account there.", retry=False)
    if isinstance(error, errors.ModelRateLimitError):
        wait = f"{error.retry_after:.0f} seconds" if error.retry_after else "a minute"
        return unavailable(label, "rate_limit", "is over its rate limit", f"Try again in {wait}.", retry=True)
    # Local servers have no common code for it.
    if isinstance(error, errors.ModelContextWindowExceededError) or (status == 400 and _CONTEXT.search(said)):
        next_step = "Start a new conversation, offer fewer tools, or give the model a larger context."
        return unavailable(label, "too_long", "cannot read this much at once", next_step, retry=False)
    if isinstance(error, errors.ModelConnectionError) and error.phase == "connect":
        next_step = f"Check that its server is running and that you are online. {_CHECK_ADDRESS}"
        return unavailable(label, "down", "cannot be reached", next_step, retry=True)
    if isinstance(error, errors.ModelTimeoutError | errors.ModelRequestTimeout):
        next_step = "Try again, or allow it more seconds in DESKHAND_MODEL_TIMEOUT."
        return unavailable(label, "slow", "took too long to answer", next_step, retry=True)
    if isinstance(error, errors.ModelConnectionError):
        return cut_off(label)
    if status == 404:
        return unavailable(label, "not_found", f"was not found{said}", _CHECK_ADDRESS, retry=False)
    if isinstance(error, errors.ModelServerError | errors.ModelUnavailableError) or (status or 0) >= 500:
        return unavailable(label, "server", f"is having trouble{said}", "Try again in a minute.", retry=True)
    if status or said:
        next_step = "Check that it is a model that can call tools, and that model_url is right."
        return unavailable(label, "rejected", f"refused the request{said}", next_step, retry=False)
    what = f"gave an answer that cannot be read ({type(error).__name__})"
    return unavailable(label, "unreadable", what, _CHECK_ADDRESS, retry=False)


def _own_refusal(error: BaseException | None) -> Refusal | None:
    """One that the transport raised, which the SDK has wrapped."""
    while error is not None and not isinstance(error, Refusal):
        error = error.__cause__
    return error


def _quote(error: Exception, key: str | None) -> str:
    said = error.body if isinstance(error, errors.ModelAPIError) else None
    while isinstance(said, Mapping):
        said = said.get("error") or said.get("message") or said.get("detail")
    if not isinstance(said, str) or not said.strip():
        return ""
    said = said.replace(key, "[key]") if key else said
    return f": “{clip(' '.join(said.split()), _LONGEST_QUOTE)}”"
