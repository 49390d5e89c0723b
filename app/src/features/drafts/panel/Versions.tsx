import { useState } from "preact/hooks";
import type { Result } from "../../../api/client";
import { useTool } from "../../../api/useTool";
import { actorClass, actorName } from "../../../ui/actors";
import { moment } from "../../../ui/time";
import type { OpenDraft } from "../saving/OpenDraft";
import { Comparison } from "./Comparison";

export type Change = Result<"list_changes">["changes"][number];

export function Versions({ draft, cursor }: { draft: OpenDraft; cursor?: string }) {
  const { data } = useTool("list_changes", { record: draft.id, cursor }, ["drafts"]);
  const [chosen, setChosen] = useState<Change>();
  const [wantsMore, setWantsMore] = useState(false);
  return (
    <>
      <ol class="bare-list">
        {data?.changes.map((change) => (
          <li key={change.id}>
            <button type="button" class="entry" onClick={() => draft.save().then(() => setChosen(change))}>
              <span class="row">
                <span class={`chip ${actorClass(change.actor)}`}>{actorName(change.actor)}</span>
                {moment(change.at)}
              </span>
              <small class="faint clamped">{change.summary}</small>
            </button>
          </li>
        ))}
      </ol>
      {data?.next_cursor &&
        (wantsMore ? (
          <Versions draft={draft} cursor={data.next_cursor} />
        ) : (
          <button type="button" class="plain" onClick={() => setWantsMore(true)}>
            Show earlier
          </button>
        ))}
      {chosen && <Comparison draft={draft} change={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
