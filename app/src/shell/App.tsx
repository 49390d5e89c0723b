import "./shell.css";
import { effect } from "@preact/signals";
import { MessageCircle, Search } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { isAway, isLive, ringing, waiting } from "../api/live";
import { isHosted, session } from "../api/session";
import { Dialog } from "../ui/Dialog";
import { Empty } from "../ui/Empty";
import { keysInWords, useCommands } from "./commands";
import { features, type View, views } from "./features";
import { Lazy } from "./Lazy";
import { Palette } from "./Palette";
import { go, href, route } from "./router";
import { SignIn } from "./SignIn";
import { expectField } from "./strayKeys";
import { type Theme, theme } from "./theme";
import { Toasts } from "./toasts";
import { UNDO_COMMANDS } from "./undoKeys";
import { callAssistant, isAssistantOpen } from "./workspace";

const THEMES: Record<Theme, string> = { light: "Light", dark: "Dark", system: "Follow the system" };
const SIGN_IN = "Run deskhand in a terminal, and it opens this page signed in.";

const loadConsent = () => import("../features/consent/Consent");

export function App() {
  // Once in, the desk stays on screen whatever becomes of the session, so nothing typed is lost.
  const [hasEntered, setEntered] = useState(session.value !== null);
  if (session.value && !hasEntered) setEntered(true);
  const isAskedToConnect = route.value[0] === "connect";
  if (isAskedToConnect && session.value) return <Lazy load={loadConsent} />;
  if (hasEntered && !isAskedToConnect) return <Desk />;
  return (
    <main class="signed-out">
      <h1>Deskhand</h1>
      {isHosted.value ? <SignIn /> : <Empty title="You are not signed in">{SIGN_IN}</Empty>}
    </main>
  );
}

function Desk() {
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  const view = views.find(({ name }) => name === route.value[0]) ?? views[0];

  useCommands([
    ...views.map(({ name, title, key }) => ({
      title: `Go to ${title}`,
      keys: `g ${key}`,
      run: () => go(name),
    })),
    ...features.flatMap(({ commands }) => commands ?? []),
    { title: "Show or hide the assistant", keys: "mod+j", run: toggleAssistant },
    ...UNDO_COMMANDS,
    ...Object.entries(THEMES).map(([name, title]) => ({
      title: `Appearance: ${title}`,
      run: () => (theme.value = name as Theme),
    })),
    { title: "Search and commands", keys: "mod+k", run: () => setPaletteOpen(true) },
  ]);

  // The count does not wait for a render, which a tab in the background puts off. The window reads it too.
  useEffect(
    () =>
      effect(() => {
        const { length } = waiting.value;
        const subject = ringing.value.some(({ stage }) => stage !== "seen") ? "Reminder" : view?.title;
        document.title = `${length ? `(${length}) ` : ""}${subject ? `${subject} · ` : ""}Deskhand`;
      }),
    [view],
  );

  return (
    <div class="desk">
      <button type="button" class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <Sidebar current={view} onSearch={() => setPaletteOpen(true)} />
      <main tabIndex={-1}>
        <Trouble />
        {view && <Lazy key={view.name} load={view.load} />}
      </main>
      {features.map(({ companion }) => companion && <Lazy key={companion} load={companion} />)}
      {isPaletteOpen && <Palette onClose={() => setPaletteOpen(false)} />}
      <Toasts />
    </div>
  );
}

function Trouble() {
  if (session.value && !isAway.value) return null;
  if (!session.value && isHosted.value) return <SignedOut />;
  return (
    <p class="trouble" role="alert">
      {session.value
        ? "Deskhand is not answering. This page reconnects by itself."
        : `You are signed out. ${SIGN_IN}`}{" "}
      What you have typed is kept.
    </p>
  );
}

function SignedOut() {
  const [isAsking, setAsking] = useState(true);
  return (
    <>
      <p class="trouble" role="alert">
        You are signed out. What you have typed is kept.{" "}
        <button type="button" onClick={() => setAsking(true)}>
          Sign in…
        </button>
      </p>
      {isAsking && (
        <Dialog label="Sign in again" class="signing-in" onClose={() => setAsking(false)}>
          <h2>Sign in again</h2>
          <SignIn />
        </Dialog>
      )}
    </>
  );
}

function Sidebar({ current, onSearch }: { current?: View; onSearch: () => void }) {
  return (
    <nav class="sidebar" aria-label="Views" data-live={isLive.value}>
      <p class="wordmark">Deskhand</p>
      {views.map((view) => (
        <a key={view.name} href={href(view.name)} aria-current={view === current ? "page" : undefined}>
          <view.icon />
          <span class="name">{view.title}</span>
          {view.badge?.() ? <span class="badge">{view.badge()}</span> : null}
        </a>
      ))}
      <div class="extras">
        {features.map(({ sidebar }) => sidebar && <Lazy key={sidebar} load={sidebar} />)}
      </div>
      <button type="button" onClick={onSearch}>
        <Search />
        <span class="name">Search</span>
        <kbd>{keysInWords("mod+k")}</kbd>
      </button>
      <button type="button" aria-expanded={isAssistantOpen.value} onClick={toggleAssistant}>
        <MessageCircle />
        <span class="name">Assistant</span>
        <kbd>{keysInWords("mod+j")}</kbd>
      </button>
    </nav>
  );
}

function toggleAssistant(): void {
  if (isAssistantOpen.value) isAssistantOpen.value = false;
  else {
    expectField();
    callAssistant();
  }
}
