import { summons } from "../../shell/attention";
import { Lazy } from "../../shell/Lazy";

const load = () => import("./AssistantPanel");

/** The panel is fetched when first called for, and then stays, so that closing it interrupts nothing. */
export default function AssistantGate() {
  return summons.value && <Lazy load={load} />;
}
