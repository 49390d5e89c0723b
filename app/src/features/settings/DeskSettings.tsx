import { isHosted } from "../../api/session";
import { useTool } from "../../api/useTool";
import { type Theme, theme } from "../../shell/theme";
import { Account } from "./Account";
import { Form } from "./Form";
import { FolderField, saveSettings, TimeFields } from "./fields";

const THEMES: Record<Theme, string> = { system: "As the system", light: "Light", dark: "Dark" };

export function DeskSettings() {
  const { data: settings } = useTool("get_settings", {}, ["settings"]);
  if (!settings) return null;
  return (
    <>
      <Form submit="Save" onSubmit={(values) => saveSettings(values, settings)}>
        <TimeFields settings={settings} />
        {!isHosted.value && <FolderField settings={settings} />}
      </Form>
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
