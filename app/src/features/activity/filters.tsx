import { useTool } from "../../api/useTool";
import { actorName } from "../../ui/actors";

/** The desk reads these phrases, in its own zone. */
export const TIMES = {
  "In the last hour": "1 hour ago",
  "Since lunch": "12:00",
  Today: "today",
  "Since yesterday": "yesterday",
  "In the last week": "7 days ago",
  "At any time": "",
};

/** Everyone who may have changed something, the person last. */
export function useActors(): string[] {
  const agents = useTool("list_agents", {}).data?.agents ?? [];
  return [...new Set(["assistant", ...agents.map(({ name }) => name), "person"])];
}

interface Props {
  actors: string[];
  actor: string;
  since: string;
  onActor: (actor: string) => void;
  onSince: (since: string) => void;
}

export function Filters({ actors, actor, since, onActor, onSince }: Props) {
  return (
    <div class="row activity-filters">
      <select aria-label="Who" value={actor} onChange={(event) => onActor(event.currentTarget.value)}>
        <option value="">Everyone</option>
        {actors.map((each) => (
          <option key={each} value={each}>
            {actorName(each)}
          </option>
        ))}
      </select>
      <select aria-label="When" value={since} onChange={(event) => onSince(event.currentTarget.value)}>
        {Object.entries(TIMES).map(([title, phrase]) => (
          <option key={title} value={phrase}>
            {title}
          </option>
        ))}
      </select>
    </div>
  );
}
