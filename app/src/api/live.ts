import { batch, computed, signal } from "@preact/signals";
import { events, request } from "./client";
import { session } from "./session";

export interface Reminder {
  id: string;
  task: string;
  title: string;
  kind: "block" | "deadline";
  start: string;
  stage: "new" | "notified" | "seen";
  is_missed: boolean;
}

interface DeskEvent {
  change: number;
  tables: string[];
  approvals: string[];
  reminders: Reminder[];
  agents: string[];
  progress?: string;
}

const RETRY_MS = 1000;
/** The server speaks every 25 seconds. A connection that sleep or a proxy has cut gives no other sign. */
const MAX_SILENCE_MS = 60_000;

export const isAway = signal(false);
/** The ids of the calls that wait for a yes. */
export const waiting = signal<string[]>([]);
/** The reminders that nobody has answered. Every event sets it, so it changes at least twice a minute. */
export const ringing = signal<Reminder[]>([]);
/** The agents' names in the order in which they came to the desk, once the server has said them. */
export const agentsInOrder = signal<string[] | null>(null);
/** The number of the journal's newest change, once the server has said it. */
export const newestChange = signal<number | null>(null);
export const isLive = computed(() => newestChange.value !== null);

/** How far a job has got that has kept the person waiting. */
export const longJob = signal<string | undefined>(undefined);

const listeners = new Set<(tables?: string[]) => void>();

/** Hears of every change, whoever made it. With no `tables`, anything may have changed. */
export function onChange(listener: (tables?: string[]) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Tells the listeners without waiting for the server to, or of what it does not journal. */
export function announce(tables?: string[]): void {
  for (const listener of listeners) listener(tables);
}

export async function followDesk(): Promise<never> {
  for (;;) {
    try {
      if (session.value) await follow();
    } catch {
      // However the stream ended, the answer is the same.
    }
    isAway.value = session.value !== null;
    longJob.value = undefined;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function follow(): Promise<void> {
  const stream = new AbortController();
  const giveUpLater = () => setTimeout(() => stream.abort(), MAX_SILENCE_MS);
  let timer = giveUpLater();
  try {
    for await (const event of events<DeskEvent>(await request("events", { signal: stream.signal }))) {
      clearTimeout(timer);
      timer = giveUpLater();
      take(event);
    }
  } finally {
    clearTimeout(timer);
  }
}

function take({ change, tables, approvals, reminders, agents, progress }: DeskEvent): void {
  const answered = approvals.join() !== waiting.value.join();
  batch(() => {
    isAway.value = false;
    newestChange.value = change;
    ringing.value = reminders;
    longJob.value = progress;
    if (JSON.stringify(agents) !== JSON.stringify(agentsInOrder.value)) agentsInOrder.value = agents;
    if (answered) waiting.value = approvals;
  });
  announce(answered ? [...tables, "approvals"] : tables);
}

document.addEventListener("visibilitychange", () => document.hidden || announce());
