import { signal } from "@preact/signals";

function read(): string[] {
  const parts = location.hash.startsWith("#/") ? location.hash.slice(2).split("/") : [];
  return parts.filter((part) => /^[\w.:-]+$/.test(part));
}

/** The address's parts: `#/drafts/d123` is `["drafts", "d123"]`. */
export const route = signal(read());

export const href = (...parts: string[]): string => `#/${parts.join("/")}`;

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

addEventListener("hashchange", () => {
  route.value = read();
});
