/** Unsaved typing, kept in the browser so that it outlasts a reload, a closed tab or a crash. */
import { ChangeSet } from "@codemirror/state";

/** Typing that the desk has stored, in saves whose answers the editor has not taken in. */
export interface Held {
  /** That of the last answer. */
  version: number;
  changes: ChangeSet;
}

export interface Unsaved {
  /** The version that the changes begin from. */
  version: number;
  held: Held | null;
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
  const { held: locks = [] } = await navigator.locks.query();
  const key = Object.keys(localStorage).find(
    (each) => each.startsWith(prefix(draftId)) && !locks.some(({ name }) => each === prefix(draftId) + name),
  );
  if (!key) return null;
  const { version, held, sent, typed } = JSON.parse(localStorage.getItem(key) ?? "{}");
  return {
    version,
    held: held ? { version: held.version, changes: ChangeSet.fromJSON(held.changes) } : null,
    sent: sent && ChangeSet.fromJSON(sent),
    typed: ChangeSet.fromJSON(typed),
    forget: () => localStorage.removeItem(key),
  };
}
