import { List, Search } from "lucide-preact";
import { href } from "../../shell/router";

/** The ways to the other tasks. At phone width there is no sidebar, so the lists are behind a link. */
export function Places() {
  return (
    <>
      <a class="place narrow-only" href={href("today", "lists")}>
        <List /> Lists
      </a>
      <a class="place" href={href("today", "search")} aria-label="Search tasks" title="Search tasks (/)">
        <Search />
      </a>
    </>
  );
}
