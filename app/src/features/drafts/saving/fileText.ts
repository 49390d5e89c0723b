/**
 * A file's text and the editor's differ. The editor has no byte order mark, ends each line with one line
 * feed, and counts in UTF-16, where the desk counts code points.
 */
import { ChangeSet } from "@codemirror/state";

const LEFT_OUT = /^\uFEFF|\r(?=\n)/g;
const SURROGATE_PAIR = /[\u{10000}-\u{10FFFF}]/gu;

export const editable = (file: string): string => file.replace(LEFT_OUT, "").replaceAll("\r", "\n");

/** In a file's code points. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** The editor's changes as changes to the file, which leave every other byte as it was. */
export function replacementsIn(file: string, changes: ChangeSet): Replacement[] {
  const leftOut = placesOf(LEFT_OUT, file).map((place, earlier) => place - earlier);
  const pairs = placesOf(SURROGATE_PAIR, file);
  const hasMark = file.startsWith("\uFEFF");
  const inFile = (at: number) => Math.max(Number(hasMark), at + countBelow(leftOut, at));
  const replacements: Replacement[] = [];
  changes.iterChanges((from, to, _from, _to, inserted) => {
    const [start, end] = [inFile(from), inFile(to)];
    // One emoji may replace another by its second half alone, and the desk knows only whole ones.
    const [first, last] = [start - Number(isInPair(file, start)), end + Number(isInPair(file, end))];
    const text = inserted.sliceString(0, inserted.length, lineEnding(file, start));
    replacements.push({
      start: first - countBelow(pairs, first),
      end: last - countBelow(pairs, last),
      text: file.slice(first, start) + text + file.slice(end, last),
    });
  });
  return replacements;
}

export function withReplacements(file: string, replacements: Replacement[]): string {
  const unit = unitsIn(file);
  let [result, passed] = ["", 0];
  for (const { start, end, text } of replacements) {
    result += file.slice(passed, unit(start)) + text;
    passed = unit(end);
  }
  return result + file.slice(passed);
}

/** The desk's replacements, which make `after` of `before`, as changes to the editor's text. */
export function changesOf(replacements: Replacement[], before: string, after: string): ChangeSet {
  const [was, is, shown] = [positionsIn(before), positionsIn(after), editable(after)];
  let growth = 0;
  const changes = replacements.map(({ start, end, text }) => {
    const from = is(start + growth);
    growth += Array.from(text).length - (end - start);
    return { from: was(start), to: was(end), insert: shown.slice(from, is(end + growth)) };
  });
  const exact = ChangeSet.of(changes, editable(before).length);
  // Otherwise a replacement has joined or parted the two halves of a line ending that lay outside it.
  return exact.newLength === shown.length ? exact : difference(editable(before), shown);
}

/** One change, from the first character in which two texts differ to the last. */
export function difference(before: string, after: string): ChangeSet {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const insert = after.slice(head, after.length - tail);
  return ChangeSet.of({ from: head, to: before.length - tail, insert }, before.length);
}

/** From the desk's offsets in a file to the editor's. */
export function positionsIn(file: string): (codePoints: number) => number {
  const [unit, leftOut] = [unitsIn(file), placesOf(LEFT_OUT, file)];
  return (codePoints) => unit(codePoints) - countBelow(leftOut, unit(codePoints));
}

function unitsIn(file: string): (codePoints: number) => number {
  const pairs = placesOf(SURROGATE_PAIR, file).map((place, earlier) => place - earlier);
  return (codePoints) => codePoints + countBelow(pairs, codePoints);
}

const isInPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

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
