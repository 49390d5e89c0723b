import { act } from "../../../api/act";
import type { Result } from "../../../api/client";
import { actorClass, actorName } from "../../../ui/actors";
import { decide } from "../notes/suggestions";
import type { OpenDraft } from "../saving/OpenDraft";

interface Props {
  draft: OpenDraft;
  survey: Result<"survey_draft">;
  onGo: (id: string) => void;
}

export function Suggestions({ draft, survey: { suggestions, agents_suggest }, onGo }: Props) {
  const placed = suggestions.filter(({ start }) => start !== undefined);
  const settleAll = (action: "accept" | "reject") =>
    decide(
      draft,
      suggestions.map(({ id }) => ({ id, action })),
    );

  return (
    <section>
      <h2>Suggestions</h2>
      <label class="switch">
        <input
          type="checkbox"
          checked={agents_suggest}
          onChange={({ currentTarget: { checked } }) =>
            act("set_edit_mode", { draft: draft.id, mode: checked ? "suggest" : "apply" }, { quiet: true })
          }
        />
        Agents suggest, and I decide
      </label>
      <ul class="bare-list">
        {suggestions.map(({ id, author, reason, before, after, start }) => {
          const words = (
            <>
              <span class={start === undefined ? "" : "clamped"}>
                {before && <del>{before}</del>} {after && <ins>{after}</ins>}
              </span>
              <small class="faint">
                <span class={`chip ${actorClass(author)}`}>{actorName(author)}</span>{" "}
                {start === undefined ? "Its passage has changed since." : reason}
              </small>
            </>
          );
          return start === undefined ? (
            <li key={id} class="entry">
              {words}
              <button type="button" onClick={() => decide(draft, [{ id, action: "reject" }])}>
                Dismiss
              </button>
            </li>
          ) : (
            <li key={id}>
              <button type="button" class="entry" onClick={() => onGo(id)}>
                {words}
              </button>
            </li>
          );
        })}
      </ul>
      {placed.length > 1 && (
        <div class="row">
          <button type="button" onClick={() => settleAll("accept")}>
            Accept all
          </button>
          <button type="button" onClick={() => settleAll("reject")}>
            Reject all
          </button>
        </div>
      )}
    </section>
  );
}
