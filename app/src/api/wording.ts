/** The desk words its sentences once, for agents too. This puts them in the app's terms. */
import { moment } from "../ui/time";

/** Whole phrases, since a title or a file's name may look like the name of a tool. */
const PHRASES: [RegExp, string][] = [
  [/(\. Offer that)?; give schedule_tasks a time .*/g, "."],
  [/Bring it back with restore_(tasks|drafts)/g, "Bring it back"],
  [/ (Look it up|Look for it|Find it|See those that wait|See the rules) with [a-z]+_[a-z_]+\./g, ""],
  [/ (See get_agenda|Use the id of a candidate, or find_drafts|List them with get_report, .*)\./g, ""],
  [/ (find_tasks with due pages through them|Show the new preview, and apply it with its plan_id)\./g, ""],
  [/ Find one with list_changes, or give a time\./g, ""],
  [/, (unless find_tasks names the list|so refer to this one by its id)\./g, "."],
  [/until update_list unarchives it/g, "until you unarchive it"],
  [/(; t|\. T)o record work that is done, use track_time/g, ""],
  [/, or move them all with plan_tasks and ids/g, ""],
  [/input should be a valid integer, [^.]*/g, "give a whole number"],
  [/input should be greater than or equal to/g, "give at least"],
  [/input should be less than or equal to/g, "give at most"],
  [/ (Correct it and call again|Give it and call again)\./g, ""],
  [/ (Quote it exactly as|Quote more of the words around|Read the draft again)[^.]*\./g, ""],
  [/Make the call again/g, "Try again"],
  [/is before its not_before/g, "is before the task may start"],
  [/Give minutes, or spread it with plan_tasks/g, "Give it fewer minutes, or let “Plan my week” spread it"],
  [/To book time ahead, use schedule_tasks/g, "To book time ahead, use Week"],
  [/this does not move a draft to the trash\. Use trash_drafts/g, "use “Move to the trash” for that"],
  [/edit the minutes of entry \w+\./g, "correct the time that was logged."],
  [/The person can set drafts_folder back to it/g, "Choose that folder again in Settings"],
  [/set drafts_folder to where it is now/g, "say in Settings where it is now"],
  [/the model and model_url settings/g, "the model and its address in Settings"],
  [/\bCheck model_url\b/g, "Check the model’s address in Settings"],
  [/that model_url is right/g, "that its address is right"],
  [/Do not repeat the call; tell the person to look for/g, "Look for"],
  [/, or ask the person for a new token/g, ""],
  [/Nothing more is sent until the person has looked in (.+?) and said, .*/g, "Look for it in $1."],
  [/(?<=”) \([a-z][a-z\d]{8}(@[\d-]+)?\)/g, ""],
  [/ \([a-z][a-z\d]{8}\)(?= was left waiting)/g, ""],
  [/^The suggestion [a-z][a-z\d]{8} by /g, "A suggestion by "],
];
const ISO_TIME = /(?<= )\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?[+-]\d\d:\d\d/g;

/** Arguments that only point at a record, or hold all that was typed, so that their names say nothing. */
const UNNAMED = /^(ids?|drafts?|task|entry|block|text|change_ids?|approval_id|plan_id)$/;
const NAMES: Record<string, string> = { estimate_minutes: "estimate", model_url: "address", on: "day" };

export const forThePerson = (sentence: string) =>
  PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words), sentence).replace(ISO_TIME, moment);

/** A refusal begins with its argument's path, as in `tasks[0].not_before: `. */
export function refusalInWords(message: string, field: unknown): { label: string; problem: string } {
  const path = `${field}: `;
  if (!message.startsWith(path)) return { label: "", problem: forThePerson(message) };
  const name = String(field).match(/(\w+)(\[\d+\])?$/)?.[1] ?? "";
  const label = UNNAMED.test(name) ? "" : (NAMES[name] ?? name.replaceAll("_", " "));
  return { label, problem: forThePerson(message.slice(path.length)) };
}

/** The assistant's call that was refused, as in `Edit draft: edits[0].find: …`. */
export const refusedStepInWords = (sentence: string) =>
  forThePerson(sentence.replace(/^([^:]+: )[a-z_][\w.[\]]*: /, "$1"));

export const capitalized = (text: string) =>
  text.replace(/^[a-z]+(?=:? )/, (word) => word.charAt(0).toUpperCase() + word.slice(1));

export function withWarningsReworded<Result>(result: Result): Result {
  const { warnings } = result as { warnings?: unknown[] };
  if (!warnings) return result;
  return {
    ...result,
    warnings: warnings.map((each) => (typeof each === "string" ? forThePerson(each) : each)),
  };
}
