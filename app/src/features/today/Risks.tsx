import "./risks.css";
import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Result } from "../../api/client";
import { href } from "../../shell/router";
import { duration, moment } from "../../ui/time";

export type Risk = Result<"get_today">["at_risk"][number];

const SHOWN_AT_FIRST = 3;

export function Risks({ risks }: { risks: Risk[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? risks : risks.slice(0, SHOWN_AT_FIRST);
  if (!risks.length) return null;
  return (
    <section class="notice error risks" aria-label="At risk">
      <h2>
        <TriangleAlert /> {risks.length === 1 ? "A deadline is" : `${risks.length} deadlines are`} at risk
      </h2>
      {shown.map(({ id, title, deadline, short_minutes, overdue }) => (
        <p key={id}>
          <a href={href("today", "task", id)}>{title}</a>{" "}
          {overdue
            ? `was due ${moment(deadline)}, and has ${duration(short_minutes)} of work left.`
            : `is ${duration(short_minutes)} short for ${moment(deadline)}.`}
        </p>
      ))}
      {shown.length < risks.length && (
        <button type="button" class="plain" onClick={() => setShowsAll(true)}>
          Show all
        </button>
      )}
    </section>
  );
}
