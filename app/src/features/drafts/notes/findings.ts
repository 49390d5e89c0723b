/** Findings at their passages. */
import type { Text } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { act } from "../../../api/act";
import { isSaved } from "../actions";
import { layers } from "../editor/layers";
import { editable } from "../saving/fileText";
import type { OpenDraft } from "../saving/OpenDraft";
import type { Finding } from "./note";

export function showFindings({ view }: OpenDraft, findings: Finding[]): void {
  const { doc } = view.state;
  const text = findings.length > 0 ? doc.toString() : "";
  const passed = new Map<string, number>();
  const marks = findings.flatMap(({ id, line, passage, message }) => {
    const quoted = editable(passage ?? "").replace(/…$/, "");
    // The same fault twice in a line is two findings.
    const key = `${line} ${quoted} ${message}`;
    const from = quoted ? placeOf(quoted, text, passed.get(key) ?? startOf(doc, line)) : -1;
    if (from < 0) return [];
    passed.set(key, from + quoted.length);
    return Decoration.mark({ id, class: "finding" }).range(from, from + quoted.length);
  });
  layers.findings.set(view, marks);
}

const startOf = (doc: Text, line = 1) => doc.line(Math.min(line, doc.lines)).from;

/** On its line, a whole word rather than a part of one. If typing has moved it up, the nearest before. */
function placeOf(quoted: string, text: string, start: number): number {
  const first = text.indexOf(quoted, start);
  if (first < 0) return text.lastIndexOf(quoted, start);
  const lineEnd = `${text}\n`.indexOf("\n", first);
  for (let at = first; at >= 0 && at < lineEnd; at = text.indexOf(quoted, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + quoted.length))) return at;
  }
  return first;
}

export async function applyFix(draft: OpenDraft, { fix }: Finding): Promise<void> {
  if (fix && (await isSaved(draft))) await act("edit_draft", { draft: draft.id, edits: [fix] });
}
