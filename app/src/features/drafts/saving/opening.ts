import { call } from "../../../api/client";
import { extensionsFor } from "../editor/extensions";
import { OpenDraft } from "./OpenDraft";
import { leftBehind } from "./stash";
import { wholeOf } from "./stored";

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
  const start = unsaved ? await call("read_draft", { draft: id, at: `c${unsaved.version}` }) : details;
  const draft = new OpenDraft(details, await wholeOf(start), unsaved, extensionsFor(id));
  if (draft.isStashed) unsaved?.forget();
  drafts.set(id, draft);
  return draft;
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
