import { act } from "../../api/act";
import { useTool } from "../../api/useTool";
import { Empty } from "../../ui/Empty";
import { day } from "../../ui/time";
import { Confirm } from "./Confirm";

export function Memories() {
  const memories = useTool("find_memories", {}, ["memories"]).data?.memories;
  if (!memories) return null;
  if (memories.length === 0) {
    return (
      <Empty title="Nothing remembered">
        Ask the assistant to remember something about you, and it is listed here.
      </Empty>
    );
  }
  return (
    <>
      <p class="settings-intro">What the assistant remembers about you. No other agent can read it.</p>
      <ul class="settings-list">
        {memories.map(({ id, fact, at }) => (
          <li key={id}>
            <div>
              {fact}
              <small>{day(at)}</small>
            </div>
            <Confirm
              action="Forget"
              what={`“${fact.slice(0, 60)}”`}
              run={() => act("forget_memories", { ids: [id] })}
            >
              The conversation in which it was remembered is erased too.
            </Confirm>
          </li>
        ))}
      </ul>
    </>
  );
}
