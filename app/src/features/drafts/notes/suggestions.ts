/** Suggestions in the text: the words that would go are struck, and those that would come stand beside them. */
import type { Range } from "@codemirror/state";
import { Decoration, type EditorView, WidgetType } from "@codemirror/view";
import { act } from "../../../api/act";
import type { Arguments, Result } from "../../../api/client";
import { actorClass } from "../../../ui/actors";
import { isSaved } from "../actions";
import { goTo, layers } from "../editor/layers";
import { editable } from "../saving/fileText";
import type { OpenDraft } from "../saving/OpenDraft";

class Addition extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Addition): boolean {
    return other.text === this.text;
  }

  override get lineBreaks(): number {
    return this.text.split("\n").length - 1;
  }

  toDOM(view: EditorView): HTMLElement {
    const element = document.createElement("ins");
    element.textContent = this.text;
    element.onclick = () => goTo(view, view.posAtDOM(element), "nearest");
    return element;
  }
}

const REMOVAL = Decoration.mark({ tagName: "del" });

export function showSuggestions(draft: OpenDraft, { version, suggestions }: Result<"survey_draft">): void {
  const place = draft.placesIn(version);
  if (!place) return;
  const marks: Range<Decoration>[] = [];
  for (const { id, author, start, end, passages } of suggestions) {
    if (start === undefined || end === undefined) continue;
    const [from, to] = [place(start, 1), place(end)];
    if (from < to)
      marks.push(Decoration.mark({ id, class: `suggested ${actorClass(author)}` }).range(from, to));
    for (const passage of passages) {
      const [first, last] = [place(passage.start, 1), place(passage.end)];
      if (first < last) marks.push(REMOVAL.range(first, last));
      const widget = new Addition(editable(passage.text));
      if (passage.text) marks.push(Decoration.widget({ id, widget, side: 1 }).range(last));
    }
  }
  layers.suggestions.set(draft.view, marks);
}

export type Decision = Arguments<"resolve_suggestions">["suggestions"][number];

export async function decide(draft: OpenDraft, suggestions: Decision[]): Promise<boolean> {
  return (await isSaved(draft)) && (await act("resolve_suggestions", { suggestions })) !== undefined;
}
