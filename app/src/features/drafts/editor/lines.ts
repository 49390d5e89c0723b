/** Styles for whole lines. Only those on screen are looked at. */
import { syntaxTree } from "@codemirror/language";
import type { Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";
import { isChinese } from "../language";

const line = (name: string) => Decoration.line({ class: name });
const [CODE, SMALL_HEADING] = [line("md-block"), line("md-heading")];

const BLOCKS: Record<string, Decoration> = {
  ATXHeading1: line("md-heading md-h1"),
  ATXHeading2: line("md-heading md-h2"),
  ATXHeading3: SMALL_HEADING,
  ATXHeading4: SMALL_HEADING,
  ATXHeading5: SMALL_HEADING,
  ATXHeading6: SMALL_HEADING,
  SetextHeading1: SMALL_HEADING,
  SetextHeading2: SMALL_HEADING,
  Blockquote: line("md-quote"),
  ListItem: line("md-item"),
  FencedCode: CODE,
  CodeBlock: CODE,
  Table: CODE,
  FrontMatter: line("md-block md-mark"),
};

const CHINESE = Decoration.line({ attributes: { lang: "zh" } });

function decorate({ state, viewport: { from, to } }: EditorView): DecorationSet {
  const found: Range<Decoration>[] = [];
  function eachLine(start: number, end: number, decorationAt: (text: string) => Decoration | false): void {
    for (let at = Math.max(start, from); at <= Math.min(end, to); ) {
      const each = state.doc.lineAt(at);
      const decoration = decorationAt(each.text);
      if (decoration) found.push(decoration.range(each.from));
      at = each.to + 1;
    }
  }
  syntaxTree(state).iterate({
    from,
    to,
    enter(node) {
      const decoration = BLOCKS[node.name];
      if (decoration) eachLine(node.from, node.to, () => decoration);
      return node.name !== "Paragraph";
    },
  });
  eachLine(from, to, (text) => isChinese(text) && CHINESE);
  return Decoration.set(found, true);
}

export const lineStyles = ViewPlugin.define(
  (view) => ({
    decorations: decorate(view),
    update(update) {
      const isReparsed = syntaxTree(update.state) !== syntaxTree(update.startState);
      // Restyling a line under an input method would end its composition.
      if (update.view.composing) this.decorations = this.decorations.map(update.changes);
      else if (update.docChanged || update.viewportChanged || isReparsed) this.decorations = decorate(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
