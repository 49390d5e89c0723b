import { useState } from "preact/hooks";
import { act } from "../../../api/act";
import { go } from "../../../shell/router";
import { isSaved } from "../actions";
import type { OpenDraft } from "../saving/OpenDraft";

const STATUSES = ["idea", "draft", "revising", "final"];

type Name = "title" | "path" | "status" | "genre" | "target_words" | "brief";

export function Details({ draft }: { draft: OpenDraft }) {
  return (
    <div class="stack">
      <Field draft={draft} name="title" label="Title" />
      <Field draft={draft} name="brief" label="Brief" hint="What it is for, and for whom. Agents read it." />
      <Field draft={draft} name="genre" label="Genre" hint="Your profile's rules for this genre apply." />
      <div class="pair">
        <Field draft={draft} name="status" label="Status" />
        <Field draft={draft} name="target_words" label="Target in words" />
      </div>
      <Field draft={draft} name="path" label="File" />
      <datalist id="draft-status-choices">
        {STATUSES.map((status) => (
          <option key={status} value={status} />
        ))}
      </datalist>
      <button type="button" class="danger" onClick={() => trash(draft)}>
        Move to the trash
      </button>
    </div>
  );
}

export async function trash(draft: OpenDraft): Promise<void> {
  if ((await isSaved(draft)) && (await act("trash_drafts", { drafts: [draft.id] }))) go("drafts");
}

/** Saved when it is left. Until the desk has taken it, what was typed stays. */
function Field({ draft, name, label, hint }: { draft: OpenDraft; name: Name; label: string; hint?: string }) {
  const stored = String(draft.details.value[name] ?? "");
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const text = typed?.over === stored ? typed.text : stored;

  async function commit(): Promise<void> {
    if (text === stored) return;
    if (text.trim()) await act("update_draft", { draft: draft.id, [name]: text }, { quiet: true });
    else if (name === "title" || name === "path") setTyped(undefined);
    else await act("update_draft", { draft: draft.id, clear: [name] }, { quiet: true });
  }

  if (typed && typed.over !== stored) setTyped(undefined);
  const shared = {
    id: `draft-${name}`,
    value: text,
    onInput: (event: { currentTarget: { value: string } }) =>
      setTyped({ text: event.currentTarget.value, over: stored }),
    onChange: commit,
  };
  return (
    <div class="field">
      <label for={shared.id}>{label}</label>
      {name === "brief" ? (
        <textarea rows={4} {...shared} />
      ) : (
        <input
          inputMode={name === "target_words" ? "numeric" : "text"}
          list={name === "status" ? "draft-status-choices" : undefined}
          {...shared}
        />
      )}
      {hint && <small>{hint}</small>}
    </div>
  );
}
