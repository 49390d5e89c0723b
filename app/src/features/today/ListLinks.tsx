import { Archive, CircleCheck, Hash, Inbox, type LucideIcon } from "lucide-preact";
import type { Result } from "../../api/client";
import { href, route } from "../../shell/router";

interface Props {
  desk: Result<"get_lists">;
  withArchived?: boolean;
}

export function ListLinks({ desk: { lists, inbox_tasks }, withArchived }: Props) {
  const links = (areArchived: boolean) =>
    lists
      .filter(({ archived }) => archived === areArchived)
      .map(({ id, name, open_tasks }) => (
        <Link key={id} icon={areArchived ? Archive : Hash} name={name} count={open_tasks} to={["list", id]} />
      ));
  const archived = withArchived ? links(true) : [];
  return (
    <div class="list-links">
      <Link icon={Inbox} name="Inbox" count={inbox_tasks} to={["inbox"]} />
      {links(false)}
      <Link icon={CircleCheck} name="Done" to={["done"]} />
      {archived.length > 0 && <h2 class="section-title">Archived</h2>}
      {archived}
    </div>
  );
}

function Link({
  icon: Icon,
  name,
  count,
  to,
}: {
  icon: LucideIcon;
  name: string;
  count?: number;
  to: string[];
}) {
  const address = href("today", ...to);
  return (
    <a href={address} aria-current={address === href(...route.value) ? "location" : undefined}>
      <Icon />
      <span>{name}</span>
      {count ? <small>{count.toLocaleString()}</small> : null}
    </a>
  );
}
