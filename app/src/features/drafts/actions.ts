import { act } from "../../api/act";
import { toast } from "../../shell/toasts";
import type { OpenDraft } from "./saving/OpenDraft";

/** Saves first, so that the desk acts on what the writer sees. False, with a word why, if it could not. */
export async function isSaved(draft: OpenDraft): Promise<boolean> {
  if (await draft.save()) return true;
  toast(`The draft is not saved yet. ${draft.trouble.peek()?.message ?? ""}`, { tone: "error" });
  return false;
}

export async function tidy(draft: OpenDraft): Promise<void> {
  if (await isSaved(draft)) await act("tidy_draft", { draft: draft.id });
}
