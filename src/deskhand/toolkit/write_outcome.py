"""What a tool has done in its transaction, put as a dry run's result, a question, or the call's result."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from deskhand.store.messages import Message
from deskhand.text.short_forms import digest
from deskhand.toolkit.context import Context
from deskhand.toolkit.schemas.models import Manifest
from deskhand.toolkit.summaries import Summarizer

Result = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """What a call would do, to be put to the person."""

    preview: dict[str, Any]
    fingerprint: str


class WriteOutcome:
    """That of a tool that writes. All its forms come from the same effects, so they cannot disagree."""

    def __init__(self, ctx: Context, output: BaseModel | None) -> None:
        self.effects = ctx.tx.effects
        self._ctx = ctx
        self._summarizer = Summarizer(ctx.tx, ctx.time)
        self._result = as_json(output)
        self._remark = self._result.pop("summary", "")

    def as_dry_run(self) -> Result:
        summary = self._summary(done=False)
        return dry_run_result(self._result, summary, {"changes": self._summarizer.preview(self.effects)})

    def as_question(self) -> Question:
        preview = {"summary": self._summary(done=False), "changes": self._summarizer.preview(self.effects)}
        if self._ctx.approval_reason:
            preview["reason"] = self._ctx.approval_reason
        # Later parts and operational tables have no preview, so the tool's words must stay the same.
        fingerprint = self._summarizer.fingerprint(self.effects) if self.effects else digest(self._remark)
        if self._ctx.following:
            fingerprint = digest([fingerprint, self._remark])
        return Question(preview, fingerprint)

    def as_done(self) -> Result:
        result = self._result | {"summary": self._summary(done=True)}
        if change_id := self._ctx.tx.change_id:
            result["change_id"] = change_id
            if not self._ctx.tx.journal.is_undoable(self.effects):
                result["permanent"] = True
        return result

    def _summary(self, *, done: bool) -> str:
        sentence = self._summarizer.sentence(self.effects, done=done)
        return f"{sentence} {self._remark}".strip() or "Nothing changed."


def question_about(manifest: Manifest) -> Question:
    preview = as_json(manifest)
    return Question(preview, digest(preview))


def dry_run_result(result: Result, summary: str, preview: Result) -> Result:
    preview.pop("summary", None)
    # The app shows a dry run only as a preview, where the mark would say nothing.
    marked = f"Dry run: {summary}"
    return result | {
        "summary": Message(agent=marked, person=summary, terminal=marked),
        "dry_run": True,
        "preview": preview,
    }


def as_json(output: BaseModel | None) -> Result:
    return output.model_dump(mode="json", by_alias=True, exclude_none=True) if output else {}
