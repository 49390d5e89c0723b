const AGENT_COLOURS = 4;
const MET = "agents met";

/** Colours are dealt out in this order. A hash of the name would give two agents one colour too often. */
const met: string[] = JSON.parse(localStorage.getItem(MET) ?? "[]");

export function actorName(actor: string): string {
  if (actor === "person") return "You";
  if (actor === "assistant") return "Assistant";
  // No agent can take such a name, but an older history or an archive may hold one.
  return /^\W*you\W*$/i.test(actor.normalize("NFKC")) ? `${actor} (an agent)` : actor;
}

/** A class that sets `--actor` and `--actor-tint`, the same for one name on every screen. */
export function actorClass(actor: string): string {
  if (actor === "person" || actor === "assistant") return `by-${actor}`;
  const name = actor.toLowerCase();
  if (!met.includes(name)) {
    met.push(name);
    localStorage.setItem(MET, JSON.stringify(met));
  }
  return `by-agent-${met.indexOf(name) % AGENT_COLOURS}`;
}
