import { signal } from "@preact/signals";

/** What the writer has in front of them. The editor sets it, and the assistant is told. */
export const inHand = signal<{ draftId: string; title: string; selection: string } | null>(null);

export const isAssistantOpen = signal(false);

/** A new object each time that the assistant is called for, so that its panel can take the focus. */
export const summons = signal<{ text?: string } | null>(null);

/** Opens the assistant's panel, with `text` ready to be sent or edited. */
export function callAssistant(text?: string): void {
  isAssistantOpen.value = true;
  summons.value = { text };
}
