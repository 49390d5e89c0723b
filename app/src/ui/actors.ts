const AGENT_COLOURS = 4;

export const actorName = (actor: string): string =>
  ({ person: "You", assistant: "Assistant" })[actor] ?? actor;

/** A class that sets `--actor` and `--actor-tint`, the same for one name on every screen. */
export function actorClass(actor: string): string {
  if (actor === "person" || actor === "assistant") return `by-${actor}`;
  const sum = [...actor.toLowerCase()].reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  return `by-agent-${sum % AGENT_COLOURS}`;
}
