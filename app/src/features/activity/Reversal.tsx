import "./reversal.css";
import { useState } from "preact/hooks";
import { act } from "../../api/act";
import type { Arguments, Result } from "../../api/client";
import { useTool } from "../../api/useTool";
import { actorClass, actorName } from "../../ui/actors";
import { Effects } from "../approvals/Effects";
import { inWords, type Preview } from "../approvals/previews";

type Kept = Result<"undo_changes">["kept"][number];

interface Props {
  way: "Undo" | "Redo";
  /** Give it a new `key` when these change, so that the last preview is not taken for theirs. */
  given: Arguments<"undo_changes">;
  onClose: () => void;
}

/** An undo or redo as a dry run, kept current, and the button that makes it real. */
export function Reversal({ way, given, onClose }: Props) {
  const tool = way === "Undo" ? "undo_changes" : "redo_changes";
  const [isBusy, setBusy] = useState(false);
  const { data, error } = useTool(tool, { ...given, dry_run: true });
  const effects = (data?.preview as Preview | undefined)?.changes ?? [];

  async function apply() {
    setBusy(true);
    if (await act(tool, given)) onClose();
    else setBusy(false);
  }

  return (
    <div class="reversal">
      {error && (
        <p class="notice error" role="alert">
          {error.message}
        </p>
      )}
      {!data && !error && <p class="faint">Working out what would change…</p>}
      {data && !error && (
        <>
          <section aria-label={way === "Undo" ? "Goes back" : "Comes back"}>
            <h3 class="section-title">{way === "Undo" ? "Goes back" : "Comes back"}</h3>
            {effects.length > 0 ? <Effects effects={effects} /> : <p class="faint">Nothing.</p>}
          </section>
          {data.kept.length > 0 && (
            <section aria-label="Kept">
              <h3 class="section-title">Kept, because of later work</h3>
              <ul class="bare-list stack">
                {data.kept.map((kept, at) => (
                  <KeptItem key={at} {...kept} />
                ))}
              </ul>
            </section>
          )}
        </>
      )}
      <footer>
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        <button type="button" class="primary" disabled={isBusy || !!error || !effects.length} onClick={apply}>
          {way}
        </button>
      </footer>
    </div>
  );
}

function KeptItem({ kind, title, field, passage, changed_by, reason }: Kept) {
  return (
    <li class={`kept ${changed_by ? actorClass(changed_by) : ""}`}>
      <p>
        <span class="faint">{inWords(kind)}</span> <b>{title}</b>
        {field && <span class="faint"> · {field.replaceAll("_", " ")}</span>}
      </p>
      {passage && <blockquote>{passage}</blockquote>}
      <small class="faint">{reason.replace(/^The person/, actorName("person"))}</small>
    </li>
  );
}
