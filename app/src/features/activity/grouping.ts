import type { Result } from "../../api/client";

export type Change = Result<"list_changes">["changes"][number];

/** One change, or the changes of one turn in the order in which they were made. */
export interface Deed {
  /** What `read_change` and `undo_changes` know it by. */
  id: string;
  newest: Change;
  changes: Change[];
}

/** Newest first, as they come. A turn stands where its last change does. */
export function byDay(changes: Change[]): [day: string, deeds: Deed[]][] {
  const days = new Map<string, Deed[]>();
  const deeds = new Map<string, Deed>();
  for (const change of changes) {
    const id = change.group ?? change.id;
    const deed = deeds.get(id) ?? { id, newest: change, changes: [] };
    if (deed.changes.unshift(change) > 1) continue;
    const day = change.at.slice(0, 10);
    deeds.set(id, deed);
    days.set(day, [...(days.get(day) ?? []), deed]);
  }
  return [...days];
}
