/** Reading the desk's copy of a draft. */
import { ChangeSet } from "@codemirror/state";
import { call, type Result } from "../../../api/client";
import { editable, positionsIn } from "./fileText";

export type Details = Result<"read_draft">;

export interface Stored {
  version: number;
  file: string;
}

export async function wholeOf({ id, version, text, next_cursor }: Details): Promise<Stored> {
  let [file, cursor] = [text, next_cursor];
  while (cursor) {
    const page = await call("read_draft", { draft: id, cursor });
    [file, cursor] = [file + page.text, page.next_cursor];
  }
  return { version, file };
}

/** What makes the editor's text into the file's, touching only the words that differ. */
export async function changesTo(file: string, before: string): Promise<ChangeSet> {
  const after = editable(file);
  if (before === after) return ChangeSet.empty(before.length);
  const { passages } = await call("compare_texts", { before, after });
  // A space stands in for a first character that would be taken for a byte order mark.
  const position = positionsIn(before.replace(/^\uFEFF/, " "));
  const changes = passages.map(({ start, end, text }) => ({
    from: position(start),
    to: position(end),
    insert: text,
  }));
  return ChangeSet.of(changes, before.length);
}
