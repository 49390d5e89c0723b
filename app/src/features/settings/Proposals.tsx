import { act } from "../../api/act";
import type { Result } from "../../api/client";
import { useTool } from "../../api/useTool";

type Proposal = Result<"find_rule_proposals">["proposals"][number];

export function Proposals() {
  const proposals = useTool("find_rule_proposals", {}).data?.proposals;
  const model = useTool("get_settings", {}, ["settings"]).data?.model;
  if (!proposals?.length) return null;
  return (
    <section class="proposals stack" aria-label="Proposed rules">
      <h2>From corrections that you keep making</h2>
      {proposals.map((proposal) => (
        <Card key={proposal.id} proposal={proposal} />
      ))}
      {model && (
        <div>
          <button type="button" class="plain" onClick={() => act("propose_broader_rules", {})}>
            Ask the model for broader rules
          </button>
        </div>
      )}
    </section>
  );
}

function Card({ proposal: { id, rule, sentences, drafts, evidence, worded_by } }: { proposal: Proposal }) {
  const decide = (action: "accept" | "dismiss", layer?: "limit") =>
    act("resolve_rule_proposals", { proposals: [{ id, action, layer }] });
  return (
    <article class="card stack">
      <h3>
        {rule} {worded_by === "model" && <span class="chip">Worded by the model</span>}
      </h3>
      <details>
        <summary class="faint">
          Seen in {sentences} sentences of {drafts} drafts
        </summary>
        <ul class="settings-list">
          {evidence.map(({ draft, title, before, after }) => (
            <li key={draft + before}>
              <div>
                <p>
                  <del>{before}</del>
                </p>
                <p>
                  <ins>{after}</ins>
                </p>
                <small>{title}</small>
              </div>
            </li>
          ))}
        </ul>
      </details>
      <div class="row">
        <button type="button" class="primary" onClick={() => decide("accept")}>
          Accept
        </button>
        <button type="button" onClick={() => decide("accept", "limit")}>
          Make it a hard limit
        </button>
        <button type="button" class="plain" onClick={() => decide("dismiss")}>
          Dismiss
        </button>
      </div>
    </article>
  );
}
