import { signal } from "@preact/signals";
import { toast } from "../shell/toasts";
import { type Arguments, call, messageOf, Refusal, type Result, type ToolName } from "./client";
import { announce } from "./live";

/** A call of the person's own that needs their yes. The approvals feature shows it, and settles it. */
export const asking = signal<{ approvalId: string; settled: (result?: unknown) => void } | null>(null);

interface Options {
  /** No toast for a success, where the screen shows it well enough. */
  quiet?: boolean;
  /** Handles a refusal. Unless it returns true, the refusal is shown as a toast. */
  onRefusal?: (refusal: Refusal) => boolean;
}

interface Outcome {
  summary?: string;
  change_id?: string;
  warnings?: string[];
}

/** Calls a tool for the person, and tells them how it went. Gives nothing if it did not happen. */
export async function act<Name extends ToolName>(
  name: Name,
  given: Arguments<Name>,
  { quiet, onRefusal }: Options = {},
): Promise<Result<Name> | undefined> {
  try {
    const result = await call(name, given).catch(askIfNeeded<Result<Name>>);
    const { summary, change_id, warnings = [] } = (result ?? {}) as Outcome;
    announce();
    if (summary && !quiet) toast(summary, { action: change_id ? reversal(name, change_id) : undefined });
    for (const warning of warnings) toast(warning, { tone: "warning" });
    return result;
  } catch (error) {
    if (!(error instanceof Refusal && onRefusal?.(error))) toast(messageOf(error), { tone: "error" });
    return undefined;
  }
}

function askIfNeeded<Value>(error: unknown): Promise<Value | undefined> {
  if (!(error instanceof Refusal && error.code === "approval_required")) throw error;
  return new Promise((resolve) => {
    const settled = (result?: unknown) => {
      asking.value = null;
      resolve(result as Value | undefined);
    };
    asking.value = { approvalId: String(error.details.approval_id), settled };
  });
}

function reversal(name: ToolName, changeId: string) {
  const [label, tool] = name === "undo_changes" ? ["Redo", "redo_changes"] : ["Undo", "undo_changes"];
  return { label, run: () => act(tool as "undo_changes", { change_ids: [changeId] }) };
}
