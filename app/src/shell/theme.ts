import { effect, signal } from "@preact/signals";

export type Theme = "system" | "light" | "dark";

export const theme = signal((localStorage.getItem("theme") ?? "system") as Theme);

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  localStorage.setItem("theme", theme.value);
});
