import { useState } from "preact/hooks";
import { Dialog } from "../../../ui/Dialog";
import type { OpenDraft } from "../saving/OpenDraft";
import type { Suggestion } from "./note";
import { decide } from "./suggestions";

interface Props {
  draft: OpenDraft;
  suggestion: Suggestion;
  onClose: () => void;
}

export function Amend({ draft, suggestion: { id, before, after }, onClose }: Props) {
  const [text, setText] = useState(after);

  async function accept(event: Event): Promise<void> {
    event.preventDefault();
    if (await decide(draft, [{ id, action: "amend", text }])) onClose();
  }

  return (
    <Dialog label="Amend the suggestion" onClose={onClose}>
      <h2>Amend the suggestion</h2>
      <form class="stack" onSubmit={accept}>
        {before && (
          <p class="clamped">
            <del>{before}</del>
          </p>
        )}
        <label class="field">
          <span>Your wording</span>
          <textarea
            rows={4}
            value={text}
            onFocus={(event) => event.currentTarget.select()}
            onInput={(event) => setText(event.currentTarget.value)}
            onKeyDown={(event) => {
              // Safari ends a composition before it reports the Enter that ended it.
              if (event.isComposing || event.keyCode === 229) return;
              if (event.key === "Enter" && !event.shiftKey) accept(event);
            }}
          />
          <small>Enter accepts it. Shift+Enter starts a new line.</small>
        </label>
        <footer>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="primary">
            Accept my wording
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
