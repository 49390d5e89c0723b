import { Play, Square, Timer, X } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useTool } from "../../api/useTool";
import { useCommands } from "../../shell/commands";
import { href } from "../../shell/router";
import { endBreak, endRound, note, pomodoro, setPomodoro, stopTimer, timedTask, toggleTimer } from "./focus";

export function FocusTimer() {
  const { data } = useTool("get_timer", {}, ["time_entries", "tasks"]);
  const { round, rest } = pomodoro.value;
  const entry = data?.entry;
  useTicking(Boolean(entry || (rest && !rest.isOver)));
  // Counted on from the desk's own figure, so the browser's clock need not agree with the desk's.
  const began = useMemo(() => Date.now() - (data?.seconds ?? 0) * 1000, [data]);
  const seconds = Math.floor((Date.now() - began) / 1000);
  const left = entry && round?.entry === entry.id ? round.endsAtSecond - seconds : undefined;
  const restLeft = rest ? Math.ceil((rest.until - Date.now()) / 1000) : 0;

  useEffect(() => {
    timedTask.value = entry?.task;
    if (entry && left !== undefined && left <= 0) endRound(entry.task, entry.title, -left);
    if (data && !entry && restLeft <= 0) endBreak();
  });
  const togglePomodoro = () => entry && setPomodoro(left === undefined, entry.id, seconds);
  useCommands(
    entry
      ? [
          { title: "Stop the timer", run: stopTimer },
          { title: "Pomodoro on or off", run: togglePomodoro },
        ]
      : [],
  );

  if (entry) {
    return (
      <section class="focus-timer" aria-label="Timer">
        <a href={href("today", "task", entry.task)}>{entry.title}</a>
        <span role="timer">{face(left ?? seconds)}</span>
        <button
          type="button"
          class="icon"
          aria-label="Pomodoro"
          title="Pomodoro: 25 minutes, then a break"
          aria-pressed={left !== undefined}
          onClick={togglePomodoro}
        >
          <Timer />
        </button>
        <button type="button" class="icon" aria-label="Stop the timer" onClick={stopTimer}>
          <Square />
        </button>
      </section>
    );
  }
  if (!(data && rest)) return null;
  return (
    <section class="focus-timer resting" aria-label="Timer">
      <a href={href("today", "task", rest.task)}>Break from {rest.title}</a>
      <span role="timer">{face(restLeft)}</span>
      <button type="button" class="icon" aria-label="Next round" onClick={() => toggleTimer(rest.task)}>
        <Play />
      </button>
      <button
        type="button"
        class="icon"
        aria-label="Finish"
        onClick={() => note({ rest: undefined, rounds: 0 })}
      >
        <X />
      </button>
    </section>
  );
}

function useTicking(isOn: boolean): void {
  const [, setNow] = useState(0);
  useEffect(() => {
    if (!isOn) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isOn]);
}

function face(total: number): string {
  const seconds = Math.max(0, total);
  const parts = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, "0"));
  return (seconds >= 3600 ? [Math.floor(seconds / 3600), ...parts] : parts).join(":");
}
