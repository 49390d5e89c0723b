import { ChangeSet } from "@codemirror/state";
import { call, type Refusal } from "../../../api/client";
import { extensionsFor } from "../editor/extensions";
import { editable } from "./fileText";
import { OpenDraft } from "./OpenDraft";
import { leftBehind, type Unsaved } from "./stash";
import { type Stored, wholeOf } from "./stored";

const drafts = new Map<string, OpenDraft>();
const opening = new Map<string, Promise<OpenDraft>>();

/** The draft's one editor in this tab, with its caret and its undo history. */
export function open(id: string): Promise<OpenDraft> {
  const draft = drafts.get(id);
  if (draft) return Promise.resolve(draft);
  const loading = opening.get(id) ?? load(id).finally(() => opening.delete(id));
  opening.set(id, loading);
  return loading;
}

async function load(id: string): Promise<OpenDraft> {
  const [details, unsaved] = await Promise.all([call("read_draft", { draft: id }), leftBehind(id)]);
  const start =
    unsaved &&
    (await call("read_draft", { draft: id, at: `c${unsaved.version}` }).catch((error: Refusal) => {
      if (error.code !== "not_found") throw error;
    }));
  const stored = await wholeOf(start ?? details);
  const typing = unsaved && !start ? atTheEnd(stored, unsaved) : unsaved;
  const draft = new OpenDraft(details, stored, typing, extensionsFor(id));
  if (draft.isStashed) unsaved?.forget();
  drafts.set(id, draft);
  return draft;
}

/** The version that was typed on has been erased, so only the words are known, and not their places. */
function atTheEnd({ version, file }: Stored, { sent, typed }: Unsaved): Unsaved {
  const text = editable(file);
  let insert = "";
  (sent?.compose(typed) ?? typed).iterChanges((_from, _to, _fromAfter, _toAfter, words) => {
    // The save that a closing tab sends may have arrived.
    if (!text.includes(words.toString())) insert += `\n\n${words}`;
  });
  const { length } = text;
  return { version, held: null, sent: null, typed: ChangeSet.of({ from: length, insert }, length) };
}

addEventListener("beforeunload", (event) => {
  for (const draft of drafts.values()) {
    draft.settle();
    if (!draft.isStashed) event.preventDefault();
  }
});

document.addEventListener("visibilitychange", () => {
  for (const draft of drafts.values()) {
    draft.settle();
    draft.save();
  }
});
