import type { LucideIcon } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Command } from "./commands";

export type Load = () => Promise<{ default: ComponentType }>;

export interface View {
  /** The first part of its address. */
  name: string;
  title: string;
  icon: LucideIcon;
  /** `g` and then this key goes there. */
  key: string;
  order: number;
  /** A count beside its name. Signals that it reads are followed. */
  badge?: () => number;
  load: Load;
}

/** What a folder under `features/` adds to the app. Its `feature.ts` is in the first load, so it stays small. */
export interface Feature {
  view?: View;
  /** Mounted beside every view: a panel, or a dialog that any view may raise. */
  companion?: Load;
  /** Mounted in the sidebar, under the views. */
  sidebar?: Load;
  commands?: Command[];
  /** Records that the palette offers for what has been typed. */
  search?: (query: string) => Promise<Command[]>;
}

export const features = Object.values(
  import.meta.glob<Feature>("../features/*/feature.ts", { eager: true, import: "default" }),
);

export const views = features.flatMap(({ view }) => view ?? []).sort((a, b) => a.order - b.order);
