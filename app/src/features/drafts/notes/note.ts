import type { Result } from "../../../api/client";

export type Suggestion = Result<"survey_draft">["suggestions"][number];

/** A remark of the checks or of the review. */
export interface Finding {
  id: string;
  source: string;
  message: string;
  line?: number;
  passage?: string;
  fix?: { find: string; replace: string };
}
