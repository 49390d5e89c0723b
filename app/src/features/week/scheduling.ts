import { signal } from "@preact/signals";
import { act } from "../../api/act";
import type { Arguments, Refusal } from "../../api/client";

export type Item = Arguments<"schedule_tasks">["items"][number];

interface Span {
  start: string;
  end: string;
}

export interface Conflict {
  item: Item;
  /** Set if a whole day was asked for, and has no room. */
  day?: string;
  inTheWay: (Span & { title?: string })[];
  nextFree?: Span | null;
}

/** Time that was asked for and is taken. A dialog beside every view offers the ways out. */
export const conflict = signal<Conflict | null>(null);

/** Gives nothing if the task was not scheduled as asked. */
export function scheduleOrOffer(item: Item, otherwise?: (refusal: Refusal) => boolean) {
  function onRefusal(refusal: Refusal): boolean {
    const { blocks, next_free, day } = refusal.details as { blocks?: Span[]; next_free?: Span; day?: string };
    if (refusal.code !== "conflict" || !blocks) return otherwise?.(refusal) ?? false;
    conflict.value = { item, day, inTheWay: blocks, nextFree: next_free };
    return true;
  }
  return act("schedule_tasks", { items: [item] }, { onRefusal });
}
