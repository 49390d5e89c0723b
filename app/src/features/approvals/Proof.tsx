import "./previews.css";
import { Piece } from "../drafts/preview/Piece";

/** The piece that a publish would send. */
export function Proof({ draftId }: { draftId: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard must reach it.
    <section class="proof" aria-label="As it will appear" tabIndex={0}>
      <Piece draftId={draftId} />
    </section>
  );
}
