import { act } from "../../api/act";
import type { Arguments } from "../../api/client";
import { toast } from "../../shell/toasts";

/** Like `act`, but its note offers no Undo, since there is none. */
export async function erase<Name extends "empty_trash" | "erase_past">(name: Name, given: Arguments<Name>) {
  const result = (await act(name, given, { quiet: true })) as { summary: string } | undefined;
  if (result) toast(result.summary);
}
