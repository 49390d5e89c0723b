import { callAssistant } from "../../shell/attention";
import type { Feature } from "../../shell/features";

export default {
  companion: () => import("./AssistantGate"),
  commands: [{ title: "Ask the assistant…", run: () => callAssistant() }],
} satisfies Feature;
