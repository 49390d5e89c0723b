import { useEffect, useState } from "preact/hooks";
import { type Arguments, call, type Refusal, type Result, type ToolName } from "./client";
import { onChange } from "./live";

export interface Loaded<Value> {
  /** The last answer. It stays while the next is on its way, and when that fails. */
  data?: Value;
  error?: Refusal;
}

/**
 * A read tool's result, kept current. Name the `tables` that it depends on to spare it other changes.
 * A costly one can wait until changes have rested for `restMs`.
 */
export function useTool<Name extends ToolName>(
  name: Name,
  given: Arguments<Name> | null,
  tables?: readonly string[],
  restMs = 0,
): Loaded<Result<Name>> {
  const [loaded, setLoaded] = useState<Loaded<Result<Name>>>({});
  const key = JSON.stringify([name, given, tables]);

  useEffect(() => {
    if (given === null) return setLoaded({});
    let state: "idle" | "loading" | "outdated" | "closed" = "idle";

    // One request at a time: changes that come meanwhile cost a single one more.
    function load(): void {
      if (state !== "idle" || given === null) {
        if (state === "loading") state = "outdated";
        return;
      }
      state = "loading";
      call(name, given)
        .then((data) => state === "closed" || setLoaded({ data }))
        .catch((error: Refusal) => state === "closed" || setLoaded(({ data }) => ({ data, error })))
        .finally(() => {
          const again = state === "outdated";
          if (state !== "closed") state = "idle";
          if (again) load();
        });
    }

    load();
    let resting: number | undefined;
    const stop = onChange((changed) => {
      if (changed && tables && !tables.some((table) => changed.includes(table))) return;
      clearTimeout(resting);
      if (restMs) resting = setTimeout(load, restMs);
      else load();
    });
    return () => {
      state = "closed";
      stop();
    };
  }, [key]);

  return loaded;
}
