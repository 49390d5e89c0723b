import { act } from "../../api/act";
import { showTab } from "./panel/state";
import type { OpenDraft } from "./saving/OpenDraft";

const number = (value: number) => value.toLocaleString();

/** The count against the target, and whether the text is saved. */
export function SaveState({ draft }: { draft: OpenDraft }) {
  const { words = 0, target_words: target } = draft.details.value;
  const unsaved = draft.trouble.value ? "Not saved yet" : "Edited";
  return (
    <p class="draft-state">
      <span class="save-state">{draft.isUnsaved.value ? unsaved : "Saved"}</span>
      {target && <progress max={target} value={words} aria-label="Progress to the target" />}
      <span>
        {number(words)}
        {target && ` of ${number(target)}`} {(target ?? words) === 1 ? "word" : "words"}
      </span>
    </p>
  );
}

/** What waits for the writer in the Review tab. */
export function NoteCount({ suggestions, findings }: { suggestions: number; findings: number }) {
  const counted = (count: number, noun: string) =>
    count && `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  const words = [counted(suggestions, "suggestion"), counted(findings, "finding")]
    .filter(Boolean)
    .join(" · ");
  if (!words) return null;
  return (
    <button type="button" class="plain" onClick={() => showTab("Review")}>
      {words}
    </button>
  );
}

/** What stands in the way of saving. The shell itself says when the server is away. */
export function Obstacle({ draft }: { draft: OpenDraft }) {
  const trouble = draft.trouble.value;
  if (draft.details.value.status === "trashed") {
    return (
      <p class="notice row" role="alert">
        This draft is in the trash.
        <button type="button" onClick={() => act("restore_drafts", { drafts: [draft.id] })}>
          Restore
        </button>
      </p>
    );
  }
  if (!trouble || trouble.details.away) return null;
  return (
    <p class="notice error" role="alert">
      {trouble.message} {draft.isUnsaved.value && "What you have typed is kept in this browser."}
    </p>
  );
}
