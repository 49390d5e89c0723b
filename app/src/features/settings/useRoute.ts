import { useEffect, useState } from "preact/hooks";
import { request } from "../../api/client";
import { onChange } from "../../api/live";
import type { components } from "../../api/schema";

interface Answers {
  choices: components["schemas"]["Choices"];
  feed: components["schemas"]["FeedState"];
  "model-key": components["schemas"]["KeyState"];
}

/** What a route that is no tool answers, asked again when the settings may have changed. */
export function useRoute<Path extends keyof Answers>(path: Path): Answers[Path] | undefined {
  const [answer, setAnswer] = useState<Answers[Path]>();
  useEffect(() => {
    let latest = 0;
    async function load(): Promise<void> {
      const asking = ++latest;
      const found = await request(path)
        .then((response) => response.json())
        .catch(() => undefined);
      // Answers may overtake each other.
      if (asking === latest) setAnswer(found);
    }
    load();
    return onChange((tables) => (tables?.includes("settings") ?? true) && load());
  }, [path]);
  return answer;
}
