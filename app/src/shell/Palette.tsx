import { useEffect, useState } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { type Command, currentCommands, keysInWords } from "./commands";
import { features } from "./features";

const SEARCH_AFTER_MS = 120;

export function Palette({ onClose }: { onClose: () => void }) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const words = query.toLowerCase().split(/\s+/);
  const named = currentCommands().filter(({ title }) =>
    words.every((word) => title.toLowerCase().includes(word)),
  );
  const shown = [...named, ...useFound(query.trim())];

  function choose(command?: Command): void {
    onClose();
    // Once the dialog has given the focus back, so that the command may take it.
    if (command) setTimeout(command.run);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) setIndex((index + step + shown.length) % (shown.length || 1));
    else choose(shown[index]);
  }

  useEffect(() => document.getElementById(`choice-${index}`)?.scrollIntoView({ block: "nearest" }), [index]);

  return (
    <Dialog label="Commands and search" class="palette" onClose={onClose}>
      <input
        role="combobox"
        aria-label="Search or run a command"
        aria-expanded="true"
        aria-controls="choices"
        aria-activedescendant={shown[index] && `choice-${index}`}
        placeholder="Find a task, a draft or a command"
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setIndex(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="choices" role="listbox" aria-label="Results">
        {shown.map((command, at) => (
          <button
            type="button"
            role="option"
            key={`${at} ${command.title}`}
            id={`choice-${at}`}
            tabIndex={-1}
            aria-selected={at === index}
            onClick={() => choose(command)}
          >
            <span>{command.title}</span>
            <small>{command.detail}</small>
            {command.keys && <kbd>{keysInWords(command.keys)}</kbd>}
          </button>
        ))}
      </div>
      {shown.length === 0 && <p class="faint">Nothing matches.</p>}
    </Dialog>
  );
}

function useFound(query: string): Command[] {
  const [found, setFound] = useState({ query: "", commands: [] as Command[] });
  useEffect(() => {
    const timer = setTimeout(async () => {
      const searches = features.map(({ search }) => (query && search?.(query).catch(() => [])) || []);
      setFound({ query, commands: (await Promise.all(searches)).flat() });
    }, SEARCH_AFTER_MS);
    return () => clearTimeout(timer);
  }, [query]);
  return found.query === query ? found.commands : [];
}
