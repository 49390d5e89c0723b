import { act } from "../../../api/act";
import { useTool } from "../../../api/useTool";
import { Dialog } from "../../../ui/Dialog";
import { moment } from "../../../ui/time";
import { isSaved } from "../actions";
import type { OpenDraft } from "../saving/OpenDraft";
import type { Change } from "./Versions";

const TAGS = { same: "span", removed: "del", added: "ins" } as const;

/** An earlier version against the text as it is now. */
export function Comparison({
  draft,
  change,
  onClose,
}: {
  draft: OpenDraft;
  change: Change;
  onClose: () => void;
}) {
  const { data, error } = useTool("compare_versions", { draft: draft.id, at: change.id }, ["drafts"]);

  async function restore(section?: string): Promise<void> {
    onClose();
    const edits = [{ restore_from: change.id, section }];
    if (await isSaved(draft)) await act("edit_draft", { draft: draft.id, edits, version: data?.version });
  }

  return (
    <Dialog label="Compare versions" class="large comparison" onClose={onClose}>
      <h2>Changes since {moment(change.at)}</h2>
      {error && <p class="notice error">{error.message}</p>}
      {data?.is_same && <p class="faint">The text is the same now.</p>}
      {data && !data.is_same && (
        <p class="faint">
          {data.sections.length === 0 ? (
            "Only the order of sections, blank lines or line endings differ."
          ) : (
            <>
              Restoring brings back what was <del>removed</del>, and takes out what was <ins>added</ins>.
            </>
          )}
        </p>
      )}
      {data?.sections.map(({ section, state, pieces }) => (
        <section key={section ?? ""}>
          <header>
            <h3>{section ?? "Opening"}</h3>
            {section && state !== "added" && (
              <button
                type="button"
                class="plain"
                aria-label={`Restore this section: ${section}`}
                onClick={() => restore(section)}
              >
                Restore this section
              </button>
            )}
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
