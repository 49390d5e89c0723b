import type { Feature } from "../../shell/features";

export default { companion: () => import("./PublishGate") } satisfies Feature;
