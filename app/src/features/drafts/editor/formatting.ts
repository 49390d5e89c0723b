import { EditorSelection, type StateCommand } from "@codemirror/state";

/** Puts `mark` around each selection, or takes it away. */
export const toggle =
  (mark: string): StateCommand =>
  ({ state, dispatch }) => {
    if (state.readOnly) return false;
    const size = mark.length;
    const edit = state.changeByRange(({ from, to }) => {
      const before = state.sliceDoc(Math.max(0, from - 3), from).match(/\**$/)?.[0].length ?? 0;
      const after = state.sliceDoc(to, to + 3).match(/^\**/)?.[0].length ?? 0;
      // One star is italic, two are bold, and three are both.
      const isOn = [size, 3].includes(Math.min(before, after));
      const changes = isOn
        ? [
            { from: from - size, to: from },
            { from: to, to: to + size },
          ]
        : [
            { from, insert: mark },
            { from: to, insert: mark },
          ];
      const shift = isOn ? -size : size;
      return { changes, range: EditorSelection.range(from + shift, to + shift) };
    });
    dispatch(state.update(edit, { userEvent: "input" }));
    return true;
  };
