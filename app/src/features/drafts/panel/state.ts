import { effect, signal } from "@preact/signals";

export const TABS = ["Outline", "Review", "Versions", "Details"] as const;
export type Tab = (typeof TABS)[number];

const KEY = "draft panel";

/** Where the panel would cover the text, it never opens by itself. */
export const isCramped = (): boolean => matchMedia("(max-width: 900px)").matches;

export const isPanelOpen = signal(localStorage.getItem(KEY) === "open" && !isCramped());
export const tab = signal<Tab>("Outline");
export const showsAuthors = signal(false);

effect(() => localStorage.setItem(KEY, isPanelOpen.value ? "open" : "closed"));

export function showTab(name: Tab): void {
  tab.value = name;
  isPanelOpen.value = true;
  setTimeout(() => document.getElementById(`draft-tab-${name}`)?.focus());
}

/** Before going to a place in the text. */
export function uncoverText(): void {
  if (isCramped()) isPanelOpen.value = false;
}
