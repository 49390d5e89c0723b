import { useEffect, useState } from "preact/hooks";
import { act } from "../../../api/act";
import { useTool } from "../../../api/useTool";
import { actorClass, actorName } from "../../../ui/actors";
import { Dialog } from "../../../ui/Dialog";
import { moment } from "../../../ui/time";
import { isSaved } from "../actions";
import type { OpenDraft } from "../saving/OpenDraft";

const SEARCH_AFTER_PAUSE_MS = 200;

interface Props {
  draft: OpenDraft;
  onClose: () => void;
}

/** All that was ever saved in a draft and is no longer there. */
export function Cuts({ draft, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  // A search reads the draft's whole history, so it waits for a pause.
  useEffect(() => {
    const pause = setTimeout(setQuery, SEARCH_AFTER_PAUSE_MS, typed);
    return () => clearTimeout(pause);
  }, [typed]);
  return (
    <Dialog label="Cut text" class="large comparison cuts" onClose={onClose}>
      <h2>Cut text</h2>
      <input
        type="search"
        aria-label="Search the cut text"
        placeholder="Words that it had"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Page draft={draft} query={query} onClose={onClose} />
      <footer>
        <button type="button" onClick={onClose}>
          Close
        </button>
      </footer>
    </Dialog>
  );
}

function Page({ draft, query, cursor, onClose }: Props & { query: string; cursor?: string }) {
  const { data, error } = useTool("find_cuts", { draft: draft.id, query, cursor }, ["drafts"]);
  const [wantsMore, setWantsMore] = useState(false);
  if (error) return <p class="notice error">{error.message}</p>;
  if (!data) return null;
  const { version, cuts, next_cursor } = data;

  async function putBack(place: { at: string; start: number; end: number }): Promise<void> {
    if (!(await isSaved(draft))) return;
    onClose();
    await act("restore_cut", { draft: draft.id, version, ...place });
  }

  return (
    <>
      {cuts.length === 0 && (
        <p class="faint" role="status">
          {query.trim() ? "No cut passage has these words." : "Nothing has been cut from this draft."}
        </p>
      )}
      {cuts.map(({ text, cut_by, cut_at, ...place }) => (
        <section key={`${place.at} ${place.start}`}>
          <header>
            <span class="row">
              <span class={`chip ${actorClass(cut_by)}`}>{actorName(cut_by)}</span>
              <span class="faint">cut this {moment(cut_at)}</span>
            </span>
            <button type="button" class="plain" onClick={() => putBack(place)}>
              Put back
            </button>
          </header>
          <p>{text}</p>
        </section>
      ))}
      {next_cursor &&
        (wantsMore ? (
          <Page draft={draft} query={query} cursor={next_cursor} onClose={onClose} />
        ) : (
          <button type="button" class="plain" onClick={() => setWantsMore(true)}>
            Show earlier
          </button>
        ))}
    </>
  );
}
