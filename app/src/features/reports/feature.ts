import { ChartColumn } from "lucide-preact";
import type { Feature } from "../../shell/features";

export default {
  view: {
    name: "reports",
    title: "Reports",
    icon: ChartColumn,
    key: "r",
    order: 6,
    load: () => import("./ReportsView"),
  },
} satisfies Feature;
