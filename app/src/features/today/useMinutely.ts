import { useEffect } from "preact/hooks";
import { announce } from "../../api/live";

/** Deadlines pass and days end with no change to announce them. Reads that name no tables are made again. */
export function useMinutely(): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || announce(["clock"]), 60_000);
    return () => clearInterval(timer);
  }, []);
}
