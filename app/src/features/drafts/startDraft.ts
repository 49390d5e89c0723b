import { signal } from "@preact/signals";
import { go } from "../../shell/router";

/** What the dialog for a new draft opens with. Null while it is closed. */
export const proposedTitle = signal<string | null>(null);

export function startDraft(title = ""): void {
  proposedTitle.value = title;
  go("drafts");
}
