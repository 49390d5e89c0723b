import "./draft-editor.css";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/client";
import { isAway } from "../../api/live";
import { href, route } from "../../shell/router";
import { Empty } from "../../ui/Empty";
import type { OpenDraft } from "./saving/OpenDraft";
import { open } from "./saving/opening";
import { Workspace } from "./Workspace";

export default function DraftEditor() {
  const [id] = useState(route.peek()[1] ?? "");
  const [draft, setDraft] = useState<OpenDraft>();
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    open(id).then(setDraft, (error) => setProblem(messageOf(error)));
  }, [id, isAway.value]);

  if (draft) return <Workspace draft={draft} />;
  if (!problem) return null;
  return (
    <Empty title="This draft cannot be opened">
      <p>{problem}</p>
      <a href={href("drafts")}>All drafts</a>
    </Empty>
  );
}
