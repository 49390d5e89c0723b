import { signal } from "@preact/signals";

/** Whether the calendar shows a proposed plan. */
export const isPlanning = signal(false);
