import type { Feature } from "../../shell/features";

export default {
  companion: () => import("./ConflictDialog"),
} satisfies Feature;
