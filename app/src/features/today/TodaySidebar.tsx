import "./today-sidebar.css";
import { Plus } from "lucide-preact";
import { useTool } from "../../api/useTool";
import { href } from "../../shell/router";
import { FocusTimer } from "./FocusTimer";
import { ListLinks } from "./ListLinks";

export default function TodaySidebar() {
  const { data } = useTool("get_lists", {}, ["lists", "tasks"]);
  return (
    <>
      <div class="sidebar-lists">
        <a class="lists-heading" href={href("today", "lists")} title="Make a list, or see archived ones">
          Lists <Plus />
        </a>
        {data && <ListLinks desk={data} />}
      </div>
      <FocusTimer />
    </>
  );
}
