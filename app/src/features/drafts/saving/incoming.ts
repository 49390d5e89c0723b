/** Taking what others wrote into the editor, with the caret staying at its words. */
import { type ChangeSet, EditorSelection, type Text, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Result } from "../../../api/client";
import { changesOf, positionsIn } from "./fileText";

export interface Incoming extends Result<"compare_texts"> {
  /** The file as the editor has it, in which `passages` and `kept` count. */
  before: string;
  isAfterTyping?: boolean;
}

const FROM_OUTSIDE = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];

export function takeIn(view: EditorView, incoming: Incoming, after: string): void {
  const { before, passages } = incoming;
  if (passages.length === 0) return;
  const { doc, selection } = view.state;
  const changes = changesOf(passages, before, after);
  const follow = follower(incoming, after, doc, changes);
  const { anchor, head } = selection.main;
  const followed = EditorSelection.single(follow(anchor), follow(head));
  view.dispatch({
    changes,
    selection: followed,
    scrollIntoView: view.hasFocus && followed.main.head !== changes.mapPos(head),
    annotations: FROM_OUTSIDE,
  });
}

/** A place goes with the word that it touches, wherever that was moved. */
function follower({ before, kept, isAfterTyping }: Incoming, after: string, doc: Text, changes: ChangeSet) {
  const [was, is] = [positionsIn(before), positionsIn(after)];
  const spans = kept.map(({ start, end, to }) => ({ from: was(start), until: was(end), to }));
  const placeOf = (character: number) => {
    const span = spans.find(({ from, until }) => from <= character && character < until);
    return span && is(span.to) + character - span.from;
  };
  return (place: number): number => {
    const [left, right] = [doc.sliceString(place - 1, place), doc.sliceString(place, place + 1)];
    const [ofLeft, ofRight] = [placeOf(place - 1), placeOf(place)];
    const sides = [ofLeft === undefined ? undefined : ofLeft + 1, ofRight];
    // A space that was just typed belongs to the words before it. Any other leads on to the next.
    const leadsOn = right.trim() && !left.trim() && !(isAfterTyping && left === " ");
    return Math.min(sides[leadsOn ? 1 : 0] ?? changes.mapPos(place), changes.newLength);
  };
}
