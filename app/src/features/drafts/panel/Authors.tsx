import { Decoration } from "@codemirror/view";
import { useEffect } from "preact/hooks";
import { useTool } from "../../../api/useTool";
import { actorClass, actorName } from "../../../ui/actors";
import { layers } from "../editor/layers";
import type { OpenDraft } from "../saving/OpenDraft";

const percent = (share: number) => share.toLocaleString(undefined, { style: "percent" });

/** Colours what agents wrote, for as long as this legend is shown. The writer's own words stay plain. */
export function Authors({ draft }: { draft: OpenDraft }) {
  const { data } = useTool("get_authorship", { draft: draft.id }, ["drafts"]);

  useEffect(() => {
    const place = data && draft.placesIn(data.version);
    if (!place) return;
    const marks = data.passages.flatMap(({ actor, start, end }) => {
      const [from, to] = [place(start, 1), place(end)];
      const mark = Decoration.mark({
        class: `written ${actorClass(actor)}`,
        attributes: { title: actorName(actor) },
      });
      return actor !== "person" && from < to ? mark.range(from, to) : [];
    });
    layers.authors.set(draft.view, marks);
  }, [data, draft.version.value]);
  useEffect(() => () => layers.authors.set(draft.view, []), [draft]);

  return (
    <ul class="bare-list row" aria-label="Authors">
      {data?.authors.map(({ actor, share }) => (
        <li key={actor} class={`chip ${actorClass(actor)}`}>
          {actorName(actor)} {percent(share)}
        </li>
      ))}
      {data?.edit_share && (
        <li class="edit-share" title="How much of what agents wrote you have changed">
          {percent(data.edit_share.share)} edited
        </li>
      )}
    </ul>
  );
}
