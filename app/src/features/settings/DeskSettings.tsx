import { call } from "../../api/client";
import { isHosted } from "../../api/session";
import { useTool } from "../../api/useTool";
import { type Theme, theme } from "../../shell/theme";
import { Account } from "./Account";
import { Field, Form, type Values } from "./Form";
import { FolderField, saveSettings, TimeFields } from "./fields";

const THEMES: Record<Theme, string> = { system: "As the system", light: "Light", dark: "Dark" };

async function savePrivateFolders({ private_folders: typed = "" }: Values): Promise<string> {
  const result = await call(
    "update_settings",
    typed.trim() ? { private_folders: [typed] } : { clear: ["private_folders"] },
  );
  return ["Saved.", ...((result as { warnings?: string[] }).warnings ?? [])].join(" ");
}

function PrivateFolders({ folders }: { folders: string }) {
  return (
    <Form submit="Keep private" onSubmit={savePrivateFolders}>
      <Field
        label="Private folders"
        name="private_folders"
        initial={folders}
        placeholder="Journal, Work/Sources"
        hint="Folders within the drafts folder that no agent can see, the assistant included."
      />
    </Form>
  );
}

export function DeskSettings() {
  const { data: settings } = useTool("get_settings", {}, ["settings"]);
  if (!settings) return null;
  return (
    <>
      <Form submit="Save" onSubmit={(values) => saveSettings(values, settings)}>
        <TimeFields settings={settings} />
        {!isHosted.value && <FolderField settings={settings} />}
      </Form>
      <h2 class="section-title">Out of agents' reach</h2>
      <PrivateFolders folders={settings.private_folders?.join(", ") ?? ""} />
      <h2 class="section-title">Appearance</h2>
      <div class="row">
        {(Object.keys(THEMES) as Theme[]).map((name) => (
          <button
            type="button"
            key={name}
            aria-pressed={theme.value === name}
            onClick={() => (theme.value = name)}
          >
            {THEMES[name]}
          </button>
        ))}
      </div>
      {isHosted.value && <Account />}
    </>
  );
}
