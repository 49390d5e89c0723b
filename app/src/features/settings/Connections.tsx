import { useState } from "preact/hooks";
import { act } from "../../api/act";
import type { Arguments, Result } from "../../api/client";
import { isHosted } from "../../api/session";
import { useTool } from "../../api/useTool";
import { moment } from "../../ui/time";
import { Confirm } from "./Confirm";
import { Feed } from "./Feed";
import { Field, Form, type Values } from "./Form";
import { useRoute } from "./useRoute";

type Connection = Result<"list_integrations">["connections"][number];
type AllDay = NonNullable<Connection["all_day"]>;

const KINDS: Record<string, { title: string; address?: string; username?: true }> = {
  ics: isHosted.value
    ? { title: "Calendar, by link", address: "Its ICS or webcal address." }
    : {
        title: "Calendar, by link or file",
        address: "Its ICS or webcal address, or the path of an .ics file.",
      },
  caldav: { title: "Calendar, by CalDAV", address: "The server's address.", username: true },
  wordpress: {
    title: "WordPress",
    address: "The site's address. You will need an application password.",
    username: true,
  },
  mowen: { title: "Mowen" },
};
const ALL_DAY: Record<AllDay, string> = {
  as_marked: "All-day events: as marked",
  busy: "All-day events: busy",
  free: "All-day events: free",
};

export function Connections() {
  const { data } = useTool("list_integrations", {}, ["connections"]);
  const warnings = (data as { warnings?: string[] } | undefined)?.warnings ?? [];
  return (
    <>
      <p class="settings-intro">
        A calendar is only read, and keeps its time from being planned over. Nothing is published without your
        yes.
      </p>
      {warnings.map((warning) => (
        <p class="notice" key={warning}>
          {warning}
        </p>
      ))}
      <ul class="settings-list">
        {data?.connections.map((connection) => (
          <Row key={connection.name} connection={connection} />
        ))}
      </ul>
      {data?.connections.some(({ read_at }) => read_at) && (
        <button type="button" class="plain" onClick={() => act("refresh_integrations", {})}>
          Read the calendars now
        </button>
      )}
      <h2 class="section-title">Connect</h2>
      <Connect />
      <Feed />
    </>
  );
}

function Row({ connection: { name, kind, address, state, read_at, all_day } }: { connection: Connection }) {
  return (
    <li>
      <div>
        <strong>{name}</strong> {state === "failing" && <span class="chip danger">Not working</span>}
        <small>
          {[KINDS[kind]?.title ?? kind, address, read_at && `read ${moment(read_at)}`]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </div>
      {all_day && (
        <select
          aria-label={`All-day events in ${name}`}
          value={all_day}
          onChange={(event) =>
            act("update_integration", { name, all_day: event.currentTarget.value as AllDay })
          }
        >
          {Object.entries(ALL_DAY).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      )}
      <Confirm action="Disconnect" what={name} run={() => act("disconnect_integration", { name })}>
        Its stored key and any events from it are removed.
      </Confirm>
    </li>
  );
}

function Connect() {
  const kinds = useRoute("choices")?.connection_kinds ?? [];
  const [kind, setKind] = useState("ics");
  const { address, username } = KINDS[kind] ?? { address: "Its address.", username: true };

  async function connect(values: Values, form: HTMLFormElement): Promise<undefined> {
    if (await act("connect_integration", { ...values, kind } as Arguments<"connect_integration">)) {
      for (const input of form.querySelectorAll("input")) input.value = "";
    }
  }

  return (
    <Form submit="Connect…" onSubmit={connect}>
      <div class="settings-pair">
        <label class="field">
          <span>Kind</span>
          <select value={kind} onChange={(event) => setKind(event.currentTarget.value)}>
            {kinds.map((each) => (
              <option key={each} value={each}>
                {KINDS[each]?.title ?? each}
              </option>
            ))}
          </select>
        </label>
        <Field label="Name" name="name" placeholder="work" required />
      </div>
      {address && <Field label="Address" name="url" hint={address} required />}
      {username && (
        <Field label="User name" name="username" hint="The password is asked for in the next step." />
      )}
    </Form>
  );
}
