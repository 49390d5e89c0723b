import { act } from "../../api/act";
import { useTool } from "../../api/useTool";
import { href } from "../../shell/router";
import { Entry } from "./Entry";
import type { Task } from "./rows";

export function DraftLink({ task: { id, draft, draft_progress: progress } }: { task: Task }) {
  const recent = useTool("find_drafts", {}, ["drafts"]).data?.drafts ?? [];
  return (
    <div class="task-draft">
      <Entry
        name="draft"
        label="Draft"
        placeholder="A draft’s title"
        value={progress?.title ?? ""}
        choices={recent.map(({ title }) => title)}
        save={(name, saving) =>
          act("update_tasks", { tasks: [name ? { id, draft: name } : { id, clear: ["draft"] }] }, saving)
        }
      />
      {draft && progress && (
        <p class="row">
          {progress.target_words ? (
            <progress
              aria-label="Words against the target"
              value={progress.words}
              max={progress.target_words}
            />
          ) : null}
          <a href={href("drafts", draft)}>{progress.trashed ? "In the trash" : "Open the draft"}</a>
        </p>
      )}
    </div>
  );
}
