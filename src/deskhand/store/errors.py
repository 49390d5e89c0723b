"""The one way in which any layer says no."""

from typing import Any, Literal

Code = Literal[
    "unknown_tool",
    "forbidden",
    "invalid_arguments",
    "too_large",
    "not_found",
    "ambiguous",
    "conflict",
    "approval_required",
    "denied",
    "stale",
    "unavailable",
    "outcome_unknown",
    "internal",
]


class Misuse(RuntimeError):
    """Code did with a transaction what it may not. The message quotes no data, so a caller may read it."""


class Refusal(Exception):
    """Stops a call, stores nothing, and tells the caller what is wrong and what to do next.

    `problem` and `next_step` are whole sentences. `details` must be JSON; those that are `None` are left out.
    """

    def __init__(self, code: Code, problem: str, next_step: str, /, **details: Any) -> None:
        super().__init__(f"{problem} {next_step}".strip())
        self.code: Code = code
        self.problem = problem
        self.next_step = next_step
        self.details = {name: value for name, value in details.items() if value is not None}

    def as_result(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": str(self), "details": self.details}}

    @classmethod
    def raise_from(cls, result: dict[str, Any]) -> dict[str, Any]:
        """Give back a result that succeeded, and raise one that failed."""
        if error := result.get("error"):
            raise cls(error["code"], error["message"], "", **error["details"])
        return result
