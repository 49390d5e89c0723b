import { CalendarRange } from "lucide-preact";
import type { Feature } from "../../shell/features";
import { go, route } from "../../shell/router";
import { isPlanning } from "./planning";

function planMyWeek(): void {
  isPlanning.value = true;
  if (route.value[0] !== "week") go("week");
}

export default {
  view: {
    name: "week",
    title: "Week",
    icon: CalendarRange,
    key: "w",
    order: 2,
    load: () => import("./WeekView"),
  },
  companion: () => import("./ConflictDialog"),
  commands: [{ title: "Plan my week", run: planMyWeek }],
} satisfies Feature;
