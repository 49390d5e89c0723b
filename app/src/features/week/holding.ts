/** Work on its way to a time. The pointer and the arrow keys move the same outline, and only a drop writes. */

import { signal } from "@preact/signals";
import { type Block, DAY, type Span, STEP, spanOf, type Week, written } from "./layout";
import { scheduleOrOffer } from "./scheduling";

/** A block, or a task's work that has no time yet. */
export interface Piece {
  task: string;
  title: string;
  minutes: number;
  block?: Block;
  /** The task's other blocks stay. */
  add?: boolean;
}

interface Held {
  piece: Piece;
  span: Span;
  /** It stays on screen after the drop, until the calendar has been read again. */
  state: "dragged" | "keyed" | "dropped";
}

export const held = signal<Held | null>(null);

export function pieceOf(block: Block): Piece {
  const minutes = (Date.parse(block.end) - Date.parse(block.start)) / 60_000;
  return { task: block.task, title: block.title, minutes, block };
}

export const spanNow = ({ block, minutes }: Piece): Span =>
  block ? spanOf(block) : { start: 0, end: minutes };

export const itemFor = ({ task, block, add }: Piece) => ({ id: task, block: block?.id, add });

export const unschedule = (piece: Piece) => scheduleOrOffer({ ...itemFor(piece), start: "none" });

export function letGo(state: Held["state"]): void {
  if (held.peek()?.state === state) held.value = null;
}

export async function drop(): Promise<void> {
  if (!held.value || held.value.state === "dropped") return;
  const { piece, span } = held.value;
  held.value = { piece, span, state: "dropped" };
  const was = spanNow(piece);
  const isUnmoved = span.start === was.start && span.end === was.end;
  // Counted from the true length, which the wall clock misstates when it changes.
  const minutes = piece.minutes + (span.end - span.start) - (was.end - was.start);
  const start = piece.block && span.start === was.start ? piece.block.start : written(span.start);
  if (isUnmoved || !(await scheduleOrOffer({ ...itemFor(piece), start, minutes }))) letGo("dropped");
}

export const resized = ({ start }: Span, end: number): Span => ({
  start,
  end: Math.min(Math.max(end, start + STEP), start + DAY),
});

const ARROWS: Record<string, number> = { ArrowUp: -STEP, ArrowDown: STEP, ArrowLeft: -DAY, ArrowRight: DAY };

export function onBlockKey(event: KeyboardEvent, block: Block, { days }: Week): void {
  const piece = pieceOf(block);
  const moving = held.value?.state === "keyed" ? held.value.span : undefined;
  const by = ARROWS[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (by) {
    const { start, end } = moving ?? spanOf(block);
    const resizes = event.shiftKey && Math.abs(by) === STEP;
    const span = resizes ? resized({ start, end }, end + by) : { start: start + by, end: end + by };
    if (days.includes(written(span.start).slice(0, 10))) held.value = { piece, span, state: "keyed" };
  } else if (moving && event.key === "Escape") letGo("keyed");
  else if (moving && ["Enter", " "].includes(event.key)) drop();
  else if (["Delete", "Backspace"].includes(event.key)) unschedule(piece);
  else return;
  event.preventDefault();
}
