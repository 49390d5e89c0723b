import { ChangeSet, EditorState, type Extension, Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import { call, Refusal } from "../../../api/client";
import { onChange } from "../../../api/live";
import { toast } from "../../../shell/toasts";
import { editable, positionsIn, withChanges } from "./fileText";
import { stash, type Unsaved } from "./stash";
import { changesTo, type Details, type Stored, wholeOf } from "./stored";

const SAVE_AFTER_PAUSE_MS = 600;
const SAVE_AT_LEAST_EVERY_MS = 5000;
const STASH_EVERY_MS = 250;
const RETRY_MS = 3000;
const CONFLICT = "This passage was changed while you wrote. Your words are kept beside it as a suggestion.";

/**
 * A draft's editor, and the traffic between it and the desk. It outlives the screen that shows it.
 *
 * The editor's text is always `stored`, then `sent`, then `typed`. Only the last two are ever saved, so what
 * came from outside is never saved as the writer's. A keystroke adds to `typed`, and reads nothing else.
 */
export class OpenDraft {
  readonly id: string;
  readonly view: EditorView;
  readonly details;
  /** The stored version that the editor has taken in. */
  readonly version = signal(0);
  readonly isUnsaved = signal(false);
  /** Why the last attempt to save or to read failed. */
  readonly trouble = signal<Refusal | null>(null);
  /** Whether unsaved typing would outlast this tab. */
  isStashed = true;

  private stored: Stored;
  private sent: ChangeSet | null;
  private typed: ChangeSet;
  private isShown = false;
  private isLookDue = false;
  private queue: Promise<unknown> = Promise.resolve();
  private timers: { pause?: number; longest?: number; stash?: number } = {};

  constructor(details: Details, stored: Stored, unsaved: Unsaved | null, extensions: Extension) {
    const text = textOf(stored);
    this.id = details.id;
    this.details = signal(details);
    this.stored = stored;
    this.sent = unsaved?.sent ?? null;
    this.typed = unsaved?.typed ?? ChangeSet.empty(text.length);
    const doc = this.pending().apply(text);
    const listener = EditorView.updateListener.of(({ transactions }) => {
      for (const each of transactions) {
        if (each.docChanged && !each.annotation(Transaction.remote)) this.noteTyping(each.changes);
      }
    });
    this.view = new EditorView({ state: EditorState.create({ doc, extensions: [extensions, listener] }) });
    this.settle();
    onChange((tables) => {
      if ((this.isShown || this.isUnsaved.peek()) && (!tables || tables.includes("drafts"))) this.look();
    });
  }

  /** Puts the editor on screen, until the function that it returns is called. */
  show(parent: HTMLElement): () => void {
    parent.append(this.view.dom);
    this.isShown = true;
    this.look();
    this.save();
    return () => {
      this.isShown = false;
      this.view.dom.remove();
      this.save();
    };
  }

  /** True once the desk has all that was typed before the call. */
  save(): Promise<boolean> {
    clearTimeout(this.timers.pause);
    clearTimeout(this.timers.longest);
    this.timers.longest = undefined;
    return this.inTurn(() => this.send());
  }

  /** Turns the desk's offsets in a version into places in the editor. Null unless that is the one taken in. */
  placesIn(version: number): ((offset: number, side?: -1 | 1) => number) | null {
    if (version !== this.stored.version) return null;
    const [position, pending] = [positionsIn(this.stored.file), this.pending()];
    return (offset, side = -1) => pending.mapPos(position(offset), side);
  }

  /** Records where things stand, for the screen and for a reload. */
  settle(): void {
    clearTimeout(this.timers.stash);
    this.timers.stash = undefined;
    const { stored, sent, typed } = this;
    this.isUnsaved.value = sent !== null || !typed.empty;
    this.version.value = stored.version;
    this.isStashed = stash(this.id, this.isUnsaved.peek() ? { version: stored.version, sent, typed } : null);
  }

  private pending(): ChangeSet {
    return this.sent?.compose(this.typed) ?? this.typed;
  }

  private noteTyping(changes: ChangeSet): void {
    this.typed = this.typed.compose(changes);
    this.isUnsaved.value = true;
    this.saveIn(SAVE_AFTER_PAUSE_MS);
    this.timers.longest ??= setTimeout(() => this.save(), SAVE_AT_LEAST_EVERY_MS);
    this.timers.stash ??= setTimeout(() => this.settle(), STASH_EVERY_MS);
  }

  private saveIn(milliseconds: number): void {
    clearTimeout(this.timers.pause);
    this.timers.pause = setTimeout(() => this.save(), milliseconds);
  }

  private look(): void {
    if (this.isLookDue) return;
    this.isLookDue = true;
    this.inTurn(async () => {
      this.isLookDue = false;
      const details = await call("read_draft", { draft: this.id });
      this.details.value = details;
      if (details.version === this.stored.version && !this.trouble.peek()) return;
      if (!this.isUnsaved.peek()) {
        const stored = await wholeOf(details);
        const changes = await changesTo(stored.file, editable(this.stored.file));
        await this.compositionEnd();
        if (!this.isUnsaved.peek()) this.takeIn(stored, changes);
      }
      // With typing on top, it is the desk that merges.
      await this.send();
      this.trouble.value = null;
      if (this.stored.version < details.version) this.look();
    });
  }

  private async send(): Promise<void> {
    // An unanswered save may have been stored. Sent again unchanged, it cannot conflict with itself.
    if (this.sent) await this.deliver(this.sent);
    await this.compositionEnd();
    if (this.typed.empty) return this.settle();
    this.sent = this.typed;
    this.typed = ChangeSet.empty(this.sent.newLength);
    this.settle();
    await this.deliver(this.sent);
  }

  private async deliver(sent: ChangeSet): Promise<void> {
    const { version, file } = this.stored;
    const text = withChanges(file, sent);
    const saved = await call("save_draft", { draft: this.id, text, version }).catch((error: Refusal) => {
      // It was refused, so the next attempt should carry the writer's remedy too.
      if (!error.details.away) [this.sent, this.typed] = [null, this.pending()];
      throw error;
    });
    const stored = { version: saved.version, file: saved.text ?? text };
    const changes = await changesTo(stored.file, sent.apply(textOf(this.stored)).toString());
    if (!changes.empty) await this.compositionEnd();
    this.sent = null;
    this.takeIn(stored, changes);
    this.trouble.value = null;
    if (saved.suggestions) toast(CONFLICT, { tone: "warning" });
  }

  /** `changes` lead to the stored text from the one on which `typed` builds. */
  private takeIn(stored: Stored, changes: ChangeSet): void {
    const shown = changes.map(this.typed);
    this.typed = this.typed.map(changes, true);
    this.stored = stored;
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    if (!shown.empty) this.view.dispatch({ changes: shown, annotations });
    this.settle();
  }

  /** An input method's unfinished letters are neither saved nor disturbed. */
  private async compositionEnd(): Promise<void> {
    while (this.isShown && this.view.compositionStarted) await new Promise((done) => setTimeout(done, 50));
  }

  private inTurn(work: () => Promise<void>): Promise<boolean> {
    const outcome = this.queue.then(work).then(
      () => true,
      (error: unknown) => {
        if (error instanceof Refusal) this.trouble.value = error;
        else reportError(error);
        if (this.isUnsaved.peek() && this.trouble.peek()?.code === "unavailable") this.saveIn(RETRY_MS);
        return false;
      },
    );
    this.queue = outcome;
    return outcome;
  }
}

const textOf = ({ file }: Stored) => Text.of(editable(file).split("\n"));
