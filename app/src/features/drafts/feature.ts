import { PenLine } from "lucide-preact";
import { call } from "../../api/client";
import type { Feature } from "../../shell/features";
import { go } from "../../shell/router";
import { startDraft } from "./startDraft";

export default {
  view: {
    name: "drafts",
    title: "Drafts",
    icon: PenLine,
    key: "d",
    order: 3,
    load: () => import("./DraftsView"),
  },
  commands: [{ title: "New draft", run: () => startDraft() }],
  async search(query) {
    const { drafts = [] } = await call("find_drafts", { query, limit: 6 });
    return drafts.map(({ id, title, snippet }) => ({
      title,
      detail: snippet ?? "Draft",
      run: () => go("drafts", id),
    }));
  },
} satisfies Feature;
