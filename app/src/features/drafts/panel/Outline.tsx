import { Decoration } from "@codemirror/view";
import { useLayoutEffect } from "preact/hooks";
import type { Result } from "../../../api/client";
import { goTo, layers } from "../editor/layers";
import type { OpenDraft } from "../saving/OpenDraft";

interface Props {
  draft: OpenDraft;
  survey: Result<"survey_draft">;
  /** Brings the text into view, then runs `go`. */
  inText: (go: () => void) => void;
}

export function Outline({ draft, survey: { version, headings }, inText }: Props) {
  const { view } = draft;
  const top = Math.min(...headings.map(({ level }) => level));

  useLayoutEffect(() => {
    const place = draft.placesIn(version);
    if (!place) return;
    const marks = headings.map(({ start }, at) => Decoration.line({ id: `${at}` }).range(place(start)));
    layers.headings.set(view, marks);
  }, [headings, draft.version.value]);

  function go(at: number): void {
    const span = layers.headings.spans(view.state).find(({ id }) => id === `${at}`);
    if (span) inText(() => goTo(view, span.from, "start"));
  }

  if (headings.length === 0) return <p class="faint">Begin a line with # and a space to make a heading.</p>;
  return (
    <ol class="bare-list outline">
      {headings.map(({ level, title }, at) => (
        <li key={`${at} ${title}`} style={{ "--depth": level - top }}>
          <button type="button" class="entry" onClick={() => go(at)}>
            {title || "Untitled"}
          </button>
        </li>
      ))}
    </ol>
  );
}
