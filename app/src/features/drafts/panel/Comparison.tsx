import { act } from "../../../api/act";
import { useTool } from "../../../api/useTool";
import { Dialog } from "../../../ui/Dialog";
import { moment } from "../../../ui/time";
import { isSaved } from "../actions";
import type { OpenDraft } from "../saving/OpenDraft";
import type { Version } from "./Versions";

const TAGS = { same: "span", removed: "del", added: "ins" } as const;
const verbFor = (state: string) => (state === "added" ? "Take out" : "Restore");

/** An earlier version against the text as it is now. */
export function Comparison({
  draft,
  change,
  onClose,
}: {
  draft: OpenDraft;
  change: Version;
  onClose: () => void;
}) {
  const { data, error } = useTool("compare_versions", { draft: draft.id, at: change.id }, ["drafts"]);

  /** One part, or else all. It is refused if the text is no longer the one that is shown. */
  async function restore(number?: number): Promise<void> {
    if (!data || !(await isSaved(draft))) return;
    const [given, at] = [{ draft: draft.id, version: data.version }, change.id];
    onClose();
    if (number === undefined) await act("edit_draft", { ...given, edits: [{ restore_from: at }] });
    else await act("restore_section", { ...given, at, number });
  }

  return (
    <Dialog label="Compare versions" class="large comparison" onClose={onClose}>
      <h2>Changes since {moment(change.at)}</h2>
      {error && <p class="notice error">{error.message}</p>}
      {data?.is_same && <p class="faint">The text is the same now.</p>}
      {data && !data.is_same && (
        <p class="faint">
          {data.is_reordered && "Sections have been moved. The whole version brings back their old order. "}
          {data.sections.length === 0 ? (
            !data.is_reordered && "Only blank lines or line endings differ."
          ) : (
            <>
              Restoring brings back what was <del>removed</del>, and takes out what was <ins>added</ins>.
            </>
          )}
        </p>
      )}
      {data?.sections.map(({ number, section, state, pieces }) => (
        <section key={number}>
          <header>
            <h3>{section ?? "Opening"}</h3>
            <button
              type="button"
              class="plain"
              aria-label={section && `${verbFor(state)} this section: ${section}`}
              onClick={() => restore(number)}
            >
              {section === undefined ? "Restore the opening" : `${verbFor(state)} this section`}
            </button>
          </header>
          <p>
            {pieces.map(({ kind, text }, at) => {
              const Tag = TAGS[kind];
              return <Tag key={`${at} ${kind}`}>{text}</Tag>;
            })}
          </p>
        </section>
      ))}
      <footer>
        <button type="button" onClick={onClose}>
          Close
        </button>
        <button type="button" class="primary" disabled={data?.is_same ?? true} onClick={() => restore()}>
          Restore the whole version
        </button>
      </footer>
    </Dialog>
  );
}
