import { Decoration } from "@codemirror/view";
import { act } from "../../../api/act";
import { assistantRequest, isAssistantOpen } from "../../../shell/workspace";
import { isSaved } from "../actions";
import { commentsAtCaret } from "../editor/caret";
import { layers } from "../editor/layers";
import type { OpenDraft } from "../saving/OpenDraft";
import { activeThread, NEW, wantedForm } from "./state";

const QUIET = { quiet: true };
const BEGUN = Decoration.mark({ id: NEW, class: "commented active" });

/** On the selection, or the word at the caret. With the caret in a comment's words, it goes to the reply. */
export function startComment({ id, view }: OpenDraft): void {
  const { main } = view.state.selection;
  if (main.empty && commentsAtCaret.value) {
    const here = commentsAtCaret.value.split(" ");
    activeThread.value = wantedForm.value = here.find((each) => each === activeThread.value) ?? here[0] ?? "";
    return;
  }
  const words = main.empty ? view.state.wordAt(main.head) : main;
  layers.newComment.set(view, words ? [BEGUN.range(words.from, words.to)] : []);
  activeThread.value = NEW;
  wantedForm.value = `${NEW} ${id}`;
}

export function endComment({ view }: OpenDraft): void {
  layers.newComment.set(view, []);
  // The new thread may have come before the answer that ends its form.
  if (activeThread.value === NEW) activeThread.value = commentsAtCaret.value.split(" ")[0] ?? "";
}

export async function sendComment(draft: OpenDraft, text: string): Promise<boolean> {
  if (!(await isSaved(draft))) return false;
  const [words] = layers.newComment.spans(draft.view.state);
  if (!words) return commentOnWhole(draft, text);
  const place = draft.storedPlace(words.from, words.to);
  const added = await act("place_comment", { draft: draft.id, ...place, text }, QUIET);
  if (added) draft.view.dispatch({ selection: { anchor: words.to } });
  return added !== undefined;
}

export async function commentOnWhole(draft: OpenDraft, text: string): Promise<boolean> {
  return (await act("add_comments", { draft: draft.id, comments: [{ text }] }, QUIET)) !== undefined;
}

export async function reply(draft: OpenDraft, reply_to: string, text: string): Promise<boolean> {
  return (
    (await act("add_comments", { draft: draft.id, comments: [{ text, reply_to }] }, QUIET)) !== undefined
  );
}

export async function reword(id: string, text: string): Promise<boolean> {
  return (await act("update_comment", { id, text }, QUIET)) !== undefined;
}

export function handToAssistant(comment: string): void {
  isAssistantOpen.value = true;
  assistantRequest.value = { comment };
}
