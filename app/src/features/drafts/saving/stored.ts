/** Reading the desk's copy of a draft. */
import { call, type Result } from "../../../api/client";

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
