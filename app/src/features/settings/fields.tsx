import { type Arguments, call, post, type Result } from "../../api/client";
import { isHosted } from "../../api/session";
import { Field, type Values } from "./Form";

export type Settings = Result<"get_settings">;
type Key = NonNullable<Arguments<"update_settings">["clear"]>[number];

/** Stores the fields that differ from `current`. An emptied one goes back to its default. */
export async function saveSettings({ key, ...values }: Values, current: Partial<Settings>): Promise<string> {
  const changed = Object.entries(values).filter(
    ([name, value]) => value.trim() !== (current[name as Key] ?? ""),
  );
  const clear = changed.filter(([, value]) => !value.trim()).map(([name]) => name as Key);
  const result = await call("update_settings", { ...Object.fromEntries(changed), clear });
  // After the model, since a key is kept for that model's server.
  if (key) await post("model-key", { key });
  return ["Saved.", ...((result as { warnings?: string[] }).warnings ?? [])].join(" ");
}

export function TimeFields({ settings }: { settings: Settings }) {
  return (
    <>
      <Field
        label="Time zone"
        name="timezone"
        initial={settings.timezone}
        suggestions={Intl.supportedValuesOf("timeZone")}
      />
      <Field
        label="Working hours"
        name="working_hours"
        initial={settings.working_hours}
        hint="Work is planned only inside these. For example: Mon-Fri 09:00-12:30,13:30-17:00; Sat 10:00-12:00"
      />
    </>
  );
}

export function FolderField({ settings }: { settings: Settings }) {
  return (
    <Field
      label="Drafts folder"
      name="drafts_folder"
      initial={settings.drafts_folder}
      hint="Any folder of Markdown files, such as an Obsidian vault. Opening it changes nothing in it."
    />
  );
}

export function ModelFields({ settings, keyHint }: { settings: Settings; keyHint?: string }) {
  const [server, kept] = isHosted.value
    ? ["an OpenAI-compatible server on the internet.", "is stored encrypted"]
    : [
        "Ollama or another OpenAI-compatible server, such as http://localhost:11434/v1",
        "goes into the system's keyring",
      ];
  return (
    <>
      <Field
        label="Model"
        name="model"
        initial={settings.model}
        hint="Such as anthropic:NAME, openai:NAME, google:NAME, deepseek:NAME, openrouter:MAKER/NAME or ollama:NAME; or the name that your own server gives it."
      />
      <Field
        label="Server address"
        name="model_url"
        initial={settings.model_url}
        hint={`Only for ${server}`}
      />
      <Field
        label="Key"
        name="key"
        isSecret
        hint={keyHint ?? `It ${kept}, and is sent to this model's server alone.`}
      />
    </>
  );
}
