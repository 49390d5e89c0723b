import { byKeyOrTouch } from "../../ui/keys";
import type { Risk } from "./Risks";
import { type Line, MOST_ROWS, PAGE } from "./rows";
import { TaskRow } from "./TaskRow";

interface Props {
  lines: Line[];
  now?: string;
  risks?: Risk[];
  /** On a list's own screen, its name goes without saying. */
  inList?: string;
}

export function TaskList({ lines, ...rest }: Props) {
  return (
    <ul class="bare-list">
      {lines.map((line) => (
        <TaskRow key={line.key} line={line} {...rest} />
      ))}
    </ul>
  );
}

export function More({ limit, onMore }: { limit: number; onMore: (limit: number) => void }) {
  if (limit >= MOST_ROWS)
    return (
      <p class="faint more-tasks">
        There are more. {byKeyOrTouch("Press / to search them.", "Search to find them.")}
      </p>
    );
  return (
    <button type="button" class="plain more-tasks" onClick={() => onMore(limit + PAGE)}>
      Show more
    </button>
  );
}
