import type { Result } from "../../api/client";
import { href } from "../../shell/router";
import { Empty } from "../../ui/Empty";
import { format } from "../../ui/time";
import { Figures, Plot, percent } from "./parts";

type Genre = Result<"get_writing_report">["genres"][number];

const inPercent = (share: number) => share.toLocaleString(undefined, { style: "percent" });
const date = (day = "") => format(day, { dateStyle: "medium" });

export function EditShare({ genres }: { genres: Genre[] }) {
  if (!genres.length) {
    return (
      <Empty title="No agent has written yet">
        Ask the assistant for a draft and edit it. This shows how much of its text you had to change.
      </Empty>
    );
  }
  // One scale for all, so that genres can be compared.
  const highest = Math.max(...genres.flatMap(({ drafts }) => drafts.map(({ share }) => share)));
  const top = Math.max(1, Math.ceil(highest * 5)) / 5;
  return (
    <>
      <p class="faint">
        How much of the agents’ text you changed, draft by draft. Lower is closer to your voice.
      </p>
      <div class="trends">
        {genres.map((genre) => (
          <Trend key={genre.genre ?? ""} {...genre} top={top} />
        ))}
      </div>
    </>
  );
}

function Trend({ genre, share, drafts, top }: Genre & { top: number }) {
  const name = genre ?? "No genre";
  const points = drafts.map((draft, at) => ({
    ...draft,
    x: percent(at + 0.5, drafts.length),
    y: percent(top - draft.share, top),
  }));
  return (
    <section aria-label={name}>
      <h3 class="headline">
        <b>{inPercent(share)}</b> {name} · {drafts.length} {drafts.length === 1 ? "draft" : "drafts"}
      </h3>
      <Plot
        label="The edit share of each draft, oldest first"
        levels={[top, top / 2, 0].map(inPercent)}
        ends={[date(drafts[0]?.day), date(drafts.at(-1)?.day)]}
      >
        <svg aria-hidden="true">
          {points.slice(1).map(({ id, x, y }, at) => (
            <line key={id} x1={points[at]?.x} y1={points[at]?.y} x2={x} y2={y} />
          ))}
          {points.map(({ id, x, y, title, share }) => (
            <circle key={id} cx={x} cy={y} r={4}>
              <title>{`${title}: ${inPercent(share)}`}</title>
            </circle>
          ))}
        </svg>
      </Plot>
      <Figures
        heads={["Draft", "Day", "Changed"]}
        rows={drafts.map(({ id, title, day, share }) => [
          <a key={id} href={href("drafts", id)}>
            {title}
          </a>,
          date(day),
          inPercent(share),
        ])}
      />
    </section>
  );
}
