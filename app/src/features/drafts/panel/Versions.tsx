import { useState } from "preact/hooks";
import type { Result } from "../../../api/client";
import { useTool } from "../../../api/useTool";
import { actorClass, actorName } from "../../../ui/actors";
import { moment } from "../../../ui/time";
import type { OpenDraft } from "../saving/OpenDraft";
import { Comparison } from "./Comparison";
import { Cuts } from "./Cuts";

export type Version = Result<"list_versions">["versions"][number];

export function Versions({ draft }: { draft: OpenDraft }) {
  const [isSearching, setSearching] = useState(false);
  return (
    <>
      <button type="button" class="find-cuts" onClick={() => draft.save().then(() => setSearching(true))}>
        Find cut text…
      </button>
      <Page draft={draft} />
      {isSearching && <Cuts draft={draft} onClose={() => setSearching(false)} />}
    </>
  );
}

function Page({ draft, cursor }: { draft: OpenDraft; cursor?: string }) {
  const { data } = useTool("list_versions", { draft: draft.id, cursor }, ["drafts"]);
  const [chosen, setChosen] = useState<Version>();
  const [wantsMore, setWantsMore] = useState(false);
  return (
    <>
      <ol class="bare-list">
        {data?.versions.map((change) => (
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
          <Page draft={draft} cursor={data.next_cursor} />
        ) : (
          <button type="button" class="plain" onClick={() => setWantsMore(true)}>
            Show earlier
          </button>
        ))}
      {chosen && <Comparison draft={draft} change={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
