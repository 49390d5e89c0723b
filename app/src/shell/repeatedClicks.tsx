/**
 * A double click counts once. Its second half would meet the same button, now meaning the next item, or
 * whatever has slid into that place. So the spot is covered for a moment, and again whenever another
 * control comes under the resting pointer. A link, or a control with `data-repeatable`, takes every click.
 */
import { signal } from "@preact/signals";

const COVERED_MS = 500;
const REACH_PX = { mouse: 6, touch: 20 };
const CONTROLS =
  "button, a[href], summary, [type=checkbox], [type=radio], label:has([type=checkbox], [type=radio])";

interface Spot {
  x: number;
  y: number;
  reach: number;
}

const covered = signal<Spot | null>(null);
let timer: number | undefined;
/** Where a control was last clicked, until the person turns to something else. */
let resting: { spot: Spot; clicked: Element; under: Element | null } | null = null;

function controlAt(target: EventTarget | null | undefined): Element | null {
  const control = target instanceof Element ? target.closest(CONTROLS) : null;
  return control?.closest("label") ?? control;
}

const isRepeatable = (control: Element) => control.matches("a[href], [data-repeatable]");

function cover(spot: Spot): void {
  covered.value = spot;
  clearTimeout(timer);
  timer = setTimeout(() => (covered.value = null), COVERED_MS);
}

const changes = new MutationObserver(() => {
  if (!resting) return;
  const { spot } = resting;
  const under = controlAt(document.elementsFromPoint(spot.x, spot.y).find((each) => !each.matches(".cover")));
  if (under && under !== resting.under) cover(spot);
  resting.under = under;
});

function stopWatching(): void {
  resting = null;
  changes.disconnect();
}

function onClick(event: MouseEvent): void {
  const control = controlAt(event.target);
  // A key's click has no count, and a label passes its own on to its box.
  if (!control || !event.detail) return;
  // The system's own count also covers a person whose double click is slower than ours.
  if (event.detail > 1 && resting && !(control === resting.clicked && isRepeatable(control))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  const reach = (event as PointerEvent).pointerType === "touch" ? REACH_PX.touch : REACH_PX.mouse;
  resting = { spot: { x: event.clientX, y: event.clientY, reach }, clicked: control, under: control };
  changes.observe(document.body, { childList: true, subtree: true, attributeFilter: ["open", "hidden"] });
  if (!isRepeatable(control)) cover(resting.spot);
}

function onMove({ clientX, clientY }: PointerEvent): void {
  const spot = resting?.spot;
  if (spot && Math.max(Math.abs(clientX - spot.x), Math.abs(clientY - spot.y)) > spot.reach) stopWatching();
}

addEventListener("click", onClick, { capture: true });
for (const name of ["pointermove", "pointerdown"] as const) addEventListener(name, onMove, { capture: true });
for (const name of ["input", "wheel"]) {
  // Ticking a box is an input too.
  const isOwn = (event: Event) => name === "input" && controlAt(event.target);
  addEventListener(name, (event) => isOwn(event) || stopWatching(), { capture: true, passive: true });
}

/** The page has one, and so has each dialog, since nothing outside a modal dialog can lie over it. */
export function ClickCover() {
  if (!covered.value) return null;
  const { x, y, reach } = covered.value;
  const place = { left: x - reach, top: y - reach, width: 2 * reach, height: 2 * reach };
  const style = Object.fromEntries(Object.entries(place).map(([side, pixels]) => [side, `${pixels}px`]));
  return (
    <div class="cover" aria-hidden="true" style={style} onMouseDown={(event) => event.preventDefault()} />
  );
}
