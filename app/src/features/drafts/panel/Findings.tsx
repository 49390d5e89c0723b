import { signal } from "@preact/signals";
import { act } from "../../../api/act";
import { moment } from "../../../ui/time";
import { isSaved } from "../actions";
import type { Finding } from "../notes/note";
import type { Findings as Found } from "../notes/useFindings";
import type { OpenDraft } from "../saving/OpenDraft";
import { marksFindings, showTab } from "./state";

const TONES = { ready: "good", revise: "warning", rewrite: "danger" };

/** The ids of the drafts that the model is reading. */
const beingRead = signal<string[]>([]);

export async function review(draft: OpenDraft): Promise<void> {
  if (beingRead.value.includes(draft.id)) return;
  showTab("Review");
  beingRead.value = [...beingRead.value, draft.id];
  if (await isSaved(draft)) await act("review_draft", { draft: draft.id });
  beingRead.value = beingRead.value.filter((id) => id !== draft.id);
}

interface Props {
  draft: OpenDraft;
  findings: Found;
  onGo: (id: string) => void;
}

export function Findings({ draft, findings: { report, all, placed }, onGo }: Props) {
  const last = report?.review;
  const isReading = beingRead.value.includes(draft.id);
  const list = (source: Finding["source"]) => (
    <ul class="bare-list">
      {all
        .filter((each) => each.source === source)
        .map((each) => (
          <Entry key={each.id} finding={each} onGo={placed.has(each.id) ? onGo : undefined} />
        ))}
    </ul>
  );

  return (
    <>
      <section aria-label="Checks">
        <h2>Checks</h2>
        <label class="switch">
          <input
            type="checkbox"
            checked={marksFindings.value}
            onChange={({ currentTarget }) => (marksFindings.value = currentTarget.checked)}
          />
          Underline findings in the text
        </label>
        {report?.findings.length === 0 && <p class="faint">The checks find nothing to mend.</p>}
        {list("Check")}
        {report?.more_findings && <p class="faint">And {report.more_findings.toLocaleString()} more.</p>}
      </section>
      <section aria-label="Last review">
        <h2>Review</h2>
        {last ? (
          <>
            <p class="row">
              <span class={`chip ${TONES[last.verdict]}`}>Verdict: {last.verdict}</span>
              <small class="faint">{moment(last.at)}</small>
            </p>
            {last.changed_since && <p class="faint">The text has changed since.</p>}
            {last.overview && <p>{last.overview}</p>}
            {list("Review")}
          </>
        ) : (
          <p class="faint">
            Your model reads the draft against its brief and your profile. It changes nothing.
          </p>
        )}
        <button type="button" disabled={isReading} onClick={() => review(draft)}>
          {isReading ? "Reading…" : "Review with the model"}
        </button>
      </section>
    </>
  );
}

function Entry({ finding, onGo }: { finding: Finding; onGo?: (id: string) => void }) {
  const { id, source, label, passage, message } = finding;
  const words = (
    <>
      {passage && <q class="clamped">{passage}</q>}
      <small class="faint">
        <span class="chip">{label}</span> {message}
        {!onGo && source === "Review" && " Its passage has changed since."}
      </small>
    </>
  );
  if (!onGo) return <li class="entry">{words}</li>;
  return (
    <li>
      <button type="button" class="entry" onClick={() => onGo(id)}>
        {words}
      </button>
    </li>
  );
}
