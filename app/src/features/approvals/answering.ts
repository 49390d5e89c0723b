import { events, type Failure, messageOf, post, Refusal } from "../../api/client";
import { announce } from "../../api/live";
import { withWarningsReworded } from "../../api/wording";

export interface Outcome {
  summary?: string;
  change_id?: string;
  warnings?: string[];
  url?: string;
}

type Step = { progress: string } | { result: Outcome | { error: Failure } };

const CUT_OFF: Failure = {
  code: "outcome_unknown",
  message: "Deskhand stopped answering before it had finished. Look in Activity before you try again.",
  details: {},
};

/** Runs a waiting call, and gives its result. It throws a `Refusal` unless that succeeded. */
export async function approve(id: string, onProgress: (sentence: string) => void, secret?: string) {
  try {
    const response = await post(`approvals/${id}/approve-and-follow`, { secret: secret || undefined });
    for await (const step of events<Step>(response)) {
      if ("progress" in step) onProgress(step.progress);
      else if ("error" in step.result) throw new Refusal(step.result.error);
      else return withWarningsReworded(step.result);
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
  } finally {
    announce();
  }
  throw new Refusal(CUT_OFF);
}

export async function deny(id: string): Promise<void> {
  await post(`approvals/${id}/deny`).finally(announce);
}

/** The desk words these for whoever made the call. This is for whoever answered it. */
export function whyNot(error: unknown): string {
  if (!(error instanceof Refusal)) return messageOf(error);
  if (keyAskedFor(error)) return "Deskhand has no key for this site, so nothing was sent.";
  if (error.details.state === "expired") return "This request expired unanswered. Nothing was done.";
  if (error.code === "denied") return "This request has already been declined. Nothing was done.";
  if (error.code === "forbidden" && error.details.approval_id)
    return "This request ended when its agent lost its access. Nothing was done.";
  if (error.code !== "stale" || !error.details.approval_id) return error.message;
  if (error.details.state && error.details.state !== "stale")
    return "This request has already been answered.";
  return "Things have changed since this was asked, so it would no longer do what is shown. Nothing was done.";
}

/** The name of the key that a send found missing, if that is why it failed. */
export const keyAskedFor = (error: unknown) =>
  error instanceof Refusal ? (error.details.asks_for as string | undefined) : undefined;
