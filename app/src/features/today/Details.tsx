import { useLayoutEffect, useRef } from "preact/hooks";
import { act } from "../../api/act";
import { useTool } from "../../api/useTool";
import { clock, duration, moment } from "../../ui/time";
import { scheduleOrOffer } from "../week/scheduling";
import { type Change, change, skip, toggleDone, trash, warnOfRisk } from "./actions";
import { DraftLink } from "./DraftLink";
import { asMinutes, Entry, editable, type Saving } from "./Entry";
import { timedTask, toggleTimer } from "./focus";
import { addInWords } from "./QuickAdd";
import { opened, type Task } from "./rows";

type Field = NonNullable<Change["clear"]>[number];

export function Details({ task }: { task: Task }) {
  const panel = useRef<HTMLFieldSetElement>(null);
  const lists = useTool("get_lists", {}, ["lists"]).data?.lists.filter(({ archived }) => !archived) ?? [];
  const wanted = opened.value;
  useLayoutEffect(() => {
    const field = panel.current?.querySelector<HTMLInputElement>(`input[name=${wanted?.field}]`);
    field?.focus();
    field?.select();
  }, [wanted]);

  const { id, status } = task;
  const update = async (fields: Change, saving: Saving) => {
    const result = await act("update_tasks", { tasks: [{ id, ...fields }] }, saving);
    warnOfRisk(result?.at_risk);
    return result;
  };
  const field = (name: Field, read: (text: string) => unknown = String) => ({
    name,
    save: (text: string, saving: Saving) => update(text ? { [name]: read(text) } : { clear: [name] }, saving),
  });

  return (
    <fieldset class="task-details" ref={panel} aria-label={`Details of ${task.title}`}>
      <Entry
        name="title"
        label="Title"
        value={task.title}
        save={(title, saving) => update({ title }, saving)}
      />
      <Entry {...field("notes")} label="Notes" kind="lines" value={task.notes ?? ""} />
      <Entry
        {...field("deadline")}
        label="Deadline"
        placeholder="Friday 5pm"
        value={editable(task.deadline)}
        hint={task.deadline && moment(task.deadline)}
      />
      <Entry
        {...field("not_before")}
        label="Not before"
        placeholder="next week"
        value={editable(task.not_before)}
        hint={task.not_before && moment(task.not_before)}
      />
      <Entry
        {...field("repeat")}
        label="Repeat"
        placeholder="every other Tuesday"
        value={task.repeat ?? ""}
        hint={task.upcoming?.[0] && `Then ${moment(task.upcoming[0])}`}
      />
      <Entry
        {...field("list")}
        label="List"
        placeholder="Inbox"
        value={task.list ?? ""}
        choices={lists.map(({ name }) => name)}
      />
      <Entry
        {...field("tags", (text) => text.split(/[,，]\s*@?|^@/).filter(Boolean))}
        label="Tags"
        placeholder="calls, research"
        value={task.tags?.join(", ") ?? ""}
      />
      <Priority task={task} />
      <Entry
        {...field("estimate_minutes", asMinutes)}
        label="Estimate, in minutes"
        kind="number"
        value={String(task.estimate_minutes ?? "")}
      />
      <Entry
        name="log"
        label="Log minutes worked"
        kind="number"
        hint={task.logged_minutes ? `${duration(task.logged_minutes)} so far` : null}
        save={(text, saving) =>
          act("track_time", { action: "log", task: id, minutes: asMinutes(text) }, saving)
        }
      />
      {status === "open" && (
        <Entry
          name="schedule"
          label="Schedule"
          placeholder="tomorrow 10am"
          hint={task.blocks?.map(({ start, end }) => `${moment(start)}–${clock(end)}`).join("; ")}
          save={(start, saving) => scheduleOrOffer({ id, start }, saving)}
        />
      )}
      <DraftLink task={task} />
      {status === "open" && (
        <Entry
          name="subtask"
          label="Add a subtask"
          save={(text, saving) => addInWords({ text }, { parent: id }, saving)}
        />
      )}
      <Actions task={task} />
    </fieldset>
  );
}

function Priority({ task }: { task: Task }) {
  function choose(value: string): void {
    change(task, value ? { priority: value as Change["priority"] } : { clear: ["priority"] });
  }
  return (
    <label class="field">
      <span>Priority</span>
      <select value={task.priority ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">None</option>
        <option value="high">High</option>
        <option value="medium">Medium</option>
        <option value="low">Low</option>
      </select>
    </label>
  );
}

function Actions({ task }: { task: Task }) {
  const isOpen = task.status === "open";
  const actions: [string, () => unknown, unknown][] = [
    [isOpen ? "Complete" : task.status === "done" ? "Reopen" : "Restore", () => toggleDone(task), true],
    [timedTask.value === task.id ? "Stop the timer" : "Start the timer", () => toggleTimer(task.id), isOpen],
    ["Unschedule", () => scheduleOrOffer({ id: task.id, start: "none" }), task.blocks],
    [task.repeat ? "Skip this one" : "Skip", () => skip(task), isOpen],
  ];
  return (
    <div class="row task-actions">
      {actions
        .filter(([, , applies]) => applies)
        .map(([label, run]) => (
          <button type="button" key={label} onClick={run}>
            {label}
          </button>
        ))}
      <button type="button" class="plain danger" onClick={() => trash(task)}>
        Trash
      </button>
    </div>
  );
}
