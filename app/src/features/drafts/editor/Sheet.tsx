import "./draft-text.css";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { OpenDraft } from "../saving/OpenDraft";
import { lookAtCaret } from "./caret";
import { setReadOnly } from "./extensions";

export function Sheet({ draft, isHidden }: { draft: OpenDraft; isHidden: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  const { view } = draft;
  const isTrashed = draft.details.value.status === "trashed";

  useLayoutEffect(() => (element.current ? draft.show(element.current) : undefined), [draft]);
  useLayoutEffect(() => {
    if (isHidden) return;
    view.focus();
    view.dispatch({ scrollIntoView: true });
    lookAtCaret(view.state);
  }, [view, isHidden]);
  useEffect(() => setReadOnly(view, isTrashed), [view, isTrashed]);

  return <div ref={element} class="sheet prose" hidden={isHidden} />;
}
