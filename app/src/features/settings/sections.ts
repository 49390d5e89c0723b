export const SECTION_TITLES = {
  desk: "Desk",
  model: "Model",
  connections: "Connections",
  profile: "Writing profile",
  agents: "Agents",
  memories: "Memories",
  import: "Import and export",
  trash: "Trash",
};

export type Section = keyof typeof SECTION_TITLES;
