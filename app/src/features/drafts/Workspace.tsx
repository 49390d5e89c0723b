import { useSignalEffect } from "@preact/signals";
import { ChevronLeft, PanelRight } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { useTool } from "../../api/useTool";
import { callAssistant, inHand } from "../../shell/attention";
import { useCommands } from "../../shell/commands";
import { href } from "../../shell/router";
import { tidy } from "./actions";
import { selected } from "./editor/caret";
import { Sheet } from "./editor/Sheet";
import { goToNote, stepToNote } from "./notes/moving";
import { NoteBar } from "./notes/NoteBar";
import { showSuggestions } from "./notes/suggestions";
import { Authors } from "./panel/Authors";
import { Details, trash } from "./panel/Details";
import { Outline } from "./panel/Outline";
import { Panel } from "./panel/Panel";
import { Suggestions } from "./panel/Suggestions";
import { isPanelOpen, showsAuthors, showTab, TABS, tab, uncoverText } from "./panel/state";
import { Versions } from "./panel/Versions";
import { Obstacle, SaveState } from "./SaveState";
import type { OpenDraft } from "./saving/OpenDraft";

export function Workspace({ draft }: { draft: OpenDraft }) {
  const { id, view } = draft;
  const { data: survey } = useTool("survey_draft", { draft: id }, [
    "drafts",
    "suggestions",
    "suggesting_drafts",
  ]);
  const suggestions = survey?.suggestions ?? [];

  useEffect(() => survey && showSuggestions(draft, survey), [survey, draft.version.value]);
  useSignalEffect(() => {
    const { title } = draft.details.value;
    inHand.value = { draftId: id, title, selection: selected.value, save: () => draft.save() };
  });
  useEffect(
    () => () => {
      inHand.value = null;
    },
    [],
  );

  function togglePanel(): void {
    if (!isPanelOpen.value) showTab(tab.value);
    else {
      isPanelOpen.value = false;
      view.focus();
    }
  }

  useCommands([
    { title: "Show or hide the side panel", keys: "mod+\\", run: togglePanel },
    { title: "Ask about the selection", keys: "mod+l", run: () => callAssistant() },
    { title: "Next suggestion or finding", keys: "mod+]", run: () => stepToNote(view, 1) },
    { title: "Previous suggestion or finding", keys: "mod+[", run: () => stepToNote(view, -1) },
    ...TABS.map((name) => ({ title: `Draft: ${name}`, run: () => showTab(name) })),
    { title: "Show or hide who wrote what", run: () => (showsAuthors.value = !showsAuthors.value) },
    { title: "Tidy the Markdown", run: () => tidy(draft) },
    { title: "Save now", keys: "mod+s", run: () => draft.save() },
    { title: "Move this draft to the trash", run: () => trash(draft) },
  ]);

  return (
    <div class="workspace">
      <header>
        <a href={href("drafts")} aria-label="All drafts">
          <ChevronLeft />
        </a>
        <h1>{draft.details.value.title}</h1>
        <button
          type="button"
          class="icon"
          aria-label="Side panel"
          aria-pressed={isPanelOpen.value}
          onClick={togglePanel}
        >
          <PanelRight />
        </button>
      </header>
      <div class="page-area">
        <Obstacle draft={draft} />
        <Sheet draft={draft} isHidden={false} />
        <NoteBar draft={draft} suggestions={suggestions} findings={[]} />
        <footer>
          {showsAuthors.value && <Authors draft={draft} />}
          <SaveState draft={draft} />
        </footer>
      </div>
      <Panel onLeave={() => view.focus()}>
        {tab.value === "Outline" && survey && <Outline draft={draft} survey={survey} onGo={() => {}} />}
        {tab.value === "Review" && survey && (
          <Suggestions
            draft={draft}
            survey={survey}
            onGo={(note) => {
              uncoverText();
              goToNote(view, note);
            }}
          />
        )}
        {tab.value === "Versions" && <Versions draft={draft} />}
        {tab.value === "Details" && <Details draft={draft} />}
      </Panel>
    </div>
  );
}
