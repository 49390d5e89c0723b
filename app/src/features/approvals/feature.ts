import { Inbox } from "lucide-preact";
import { waiting } from "../../api/live";
import type { Feature } from "../../shell/features";

export default {
  view: {
    name: "approvals",
    title: "Approvals",
    icon: Inbox,
    key: "i",
    order: 5,
    badge: () => waiting.value.length,
    load: () => import("./ApprovalsInbox"),
  },
  companion: () => import("./AskingDialog"),
} satisfies Feature;
