/** Ctrl+Z takes back what was just done on this screen, and nothing older. That is for Activity. */
import { computed } from "@preact/signals";
import { act } from "../api/act";
import { call, lastPermanent, messageOf } from "../api/client";
import { isLive, newestChange } from "../api/live";
import type { Command } from "./commands";
import { go, route } from "./router";
import { toast } from "./toasts";

/** Changes up to this number were made before the person came to this view. */
let older = Number.POSITIVE_INFINITY;
const visit = computed(() => `${route.value[0] ?? "today"} ${isLive.value}`);
visit.subscribe(() => (older = newestChange.peek() ?? older));
/** The newest change when a form was last sent. What a form does, such as storing a key, may make none. */
let beforeForm = -1;
addEventListener("submit", () => (beforeForm = newestChange.peek() ?? -1), true);

const numberOf = ({ id }: { id: string }) => Number(id.slice(1));

async function reverse(tool: "undo_changes" | "redo_changes"): Promise<unknown> {
  const [last] = (await call("list_changes", { actor: "person", limit: 1 })).changes;
  const tried = await call(tool, { dry_run: true });
  const reversed = "undone" in tried ? tried.undone : tried.redone;
  const meant = Math.max(...[...reversed, ...tried.kept.map(({ change_id: id }) => ({ id }))].map(numberOf));
  // The desk passes over what cannot be undone, such as a setting.
  const newest = last ? numberOf(last) : 0;
  const passesOver =
    newest <= beforeForm ||
    numberOf(lastPermanent) > Math.max(meant, older) ||
    (newest > meant && !/^(un|re)do_changes$/.test(last?.tool ?? ""));
  if (meant > older && !passesOver) return act(tool, {});
  const isLasting = tool === "undo_changes" && passesOver && (newest > older || beforeForm >= older);
  const text = isLasting
    ? "What you did last cannot be undone."
    : `There is nothing to ${tool.slice(0, 4)} here.`;
  return toast(text, { action: { label: "See Activity", run: () => go("activity") } });
}

/** In turn, since each press depends on what the one before it did. */
let queue: Promise<unknown> = Promise.resolve();
const inTurn = (tool: "undo_changes" | "redo_changes") => () => {
  queue = queue.then(() => reverse(tool)).catch((error) => toast(messageOf(error), { tone: "error" }));
};

export const UNDO_COMMANDS: Command[] = [
  { title: "Undo my last change", keys: "mod+z", run: inTurn("undo_changes") },
  { title: "Redo", keys: "mod+shift+z", run: inTurn("redo_changes") },
];
