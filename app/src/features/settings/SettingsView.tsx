import "./settings.css";
import type { ComponentType } from "preact";
import { href, route } from "../../shell/router";
import { Page } from "../../ui/Page";
import { Agents } from "./Agents";
import { Connections } from "./Connections";
import { DeskSettings } from "./DeskSettings";
import { Import } from "./Import";
import { Memories } from "./Memories";
import { ModelSettings } from "./ModelSettings";
import { Profile } from "./Profile";
import { SECTION_TITLES, type Section } from "./sections";
import { Trash } from "./Trash";

const SECTIONS: Record<Section, ComponentType> = {
  desk: DeskSettings,
  model: ModelSettings,
  connections: Connections,
  profile: Profile,
  agents: Agents,
  memories: Memories,
  import: Import,
  trash: Trash,
};

export default function SettingsView() {
  const names = Object.keys(SECTIONS) as Section[];
  const current = names.find((name) => name === route.value[1]) ?? "desk";
  const Shown = SECTIONS[current];
  return (
    <Page title="Settings">
      <nav class="settings-sections" aria-label="Settings">
        {names.map((name) => (
          <a key={name} href={href("settings", name)} aria-current={name === current ? "page" : undefined}>
            {SECTION_TITLES[name]}
          </a>
        ))}
      </nav>
      <Shown />
    </Page>
  );
}
