/** What benchmarks/editor.py measures the app's editor against. It is no part of the app. */
import { EditorView } from "@codemirror/view";

Object.assign(window, {
  openBareEditor: (doc: string) =>
    new EditorView({ doc, extensions: EditorView.lineWrapping, parent: document.body }).focus(),
});
