/** Unsaved typing, kept in the browser so that it outlasts a reload, a closed tab or a crash. */
import { ChangeSet } from "@codemirror/state";

export interface Unsaved {
  /** The version that the changes begin from. */
  version: number;
  /** In a save that has not been answered. */
  sent: ChangeSet | null;
  /** Typed since. */
  typed: ChangeSet;
}

// A tab holds this lock for as long as it lives, which tells the others to leave its typing alone.
const TAB = crypto.randomUUID();
navigator.locks.request(TAB, () => new Promise(() => {}));

const prefix = (draftId: string) => `unsaved ${draftId} `;

/** False if the browser has no room. */
export function stash(draftId: string, unsaved: Unsaved | null): boolean {
  try {
    if (unsaved) localStorage.setItem(prefix(draftId) + TAB, JSON.stringify(unsaved));
    else localStorage.removeItem(prefix(draftId) + TAB);
    return true;
  } catch {
    return false;
  }
}

/** What a tab that is gone left unsaved in this draft. */
export async function leftBehind(draftId: string): Promise<(Unsaved & { forget: () => void }) | null> {
  const { held = [] } = await navigator.locks.query();
  const key = Object.keys(localStorage).find(
    (each) => each.startsWith(prefix(draftId)) && !held.some(({ name }) => each === prefix(draftId) + name),
  );
  if (!key) return null;
  const { version, sent, typed } = JSON.parse(localStorage.getItem(key) ?? "{}");
  return {
    version,
    sent: sent && ChangeSet.fromJSON(sent),
    typed: ChangeSet.fromJSON(typed),
    forget: () => localStorage.removeItem(key),
  };
}
