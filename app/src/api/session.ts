import { signal } from "@preact/signals";

const KEY = "session";

/** The person's bearer token, or null once the server has refused it. */
export const session = signal(localStorage.getItem(KEY));

const linkInAddress = () => location.hash.match(/^#link=(.+)/)?.[1];

/** Exchanges the code in the address, if there is one, and takes it out of the browser's history. */
export async function signIn(): Promise<void> {
  const link = linkInAddress();
  if (!link) return;
  history.replaceState(null, "", "/");
  const body = JSON.stringify({ link });
  const headers = { "content-type": "application/json" };
  const response = await fetch("/api/session", { method: "POST", headers, body }).catch(() => null);
  if (response?.ok) {
    const { token } = (await response.json()) as { token: string };
    localStorage.setItem(KEY, token);
    session.value = token;
  }
}

// A new link may be pasted into this tab, or opened in another.
addEventListener("hashchange", () => linkInAddress() && signIn().then(() => location.reload()));
addEventListener("storage", (event) => {
  if (event.key === KEY) session.value = event.newValue;
});
