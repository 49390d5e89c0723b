/**
 * A file's text and the editor's differ. The editor has no byte order mark, ends each line with one line
 * feed, and counts in UTF-16, where the desk counts code points.
 */
import type { ChangeSet } from "@codemirror/state";

const LEFT_OUT = /^\uFEFF|\r(?=\n)/g;
const SURROGATE_PAIR = /[\u{10000}-\u{10FFFF}]/gu;

export const editable = (file: string): string => file.replace(LEFT_OUT, "").replaceAll("\r", "\n");

/** The file with the editor's changes, and every other byte as it was. */
export function withChanges(file: string, changes: ChangeSet): string {
  const leftOut = placesOf(LEFT_OUT, file).map((place, earlier) => place - earlier);
  const hasMark = file.startsWith("\uFEFF");
  const inFile = (at: number) => Math.max(Number(hasMark), at + countBelow(leftOut, at));
  let [result, passed] = ["", 0];
  changes.iterChanges((from, to, _from, _to, inserted) => {
    result += file.slice(passed, inFile(from));
    result += inserted.sliceString(0, inserted.length, lineEnding(file, inFile(from)));
    passed = inFile(to);
  });
  return result + file.slice(passed);
}

/** From the desk's offsets in a file to the editor's. */
export function positionsIn(file: string): (codePoints: number) => number {
  const pairs = placesOf(SURROGATE_PAIR, file).map((place, earlier) => place - earlier);
  const leftOut = placesOf(LEFT_OUT, file);
  return (codePoints) => {
    const units = codePoints + countBelow(pairs, codePoints);
    return units - countBelow(leftOut, units);
  };
}

/** That of the line at this place or, on the last line, of the one before it. */
function lineEnding(file: string, at: number): string {
  const next = file.indexOf("\n", at);
  const feed = next < 0 ? file.lastIndexOf("\n") : next;
  if (feed < 0) return file.includes("\r") ? "\r" : "\n";
  return file[feed - 1] === "\r" ? "\r\n" : "\n";
}

const placesOf = (pattern: RegExp, text: string) => Array.from(text.matchAll(pattern), ({ index }) => index);

function countBelow(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
