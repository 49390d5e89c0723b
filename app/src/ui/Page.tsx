import type { ComponentChildren } from "preact";
import type { Refusal } from "../api/client";

interface Props {
  title: string;
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  /** Fills the window, for a calendar or a chart. Otherwise it is one readable column. */
  wide?: boolean;
  error?: Refusal;
  children: ComponentChildren;
}

export function Page({ title, subtitle, actions, wide, error, children }: Props) {
  return (
    <div class={wide ? "page wide" : "page"}>
      <header>
        <div>
          <h1>{title}</h1>
          {subtitle && <p class="faint">{subtitle}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {error && !error.details.away && (
        <p class="notice error" role="alert">
          {error.message}
        </p>
      )}
      {children}
    </div>
  );
}
