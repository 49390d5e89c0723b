import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ClickCover } from "../shell/repeatedClicks";

interface Props {
  label: string;
  class?: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is mounted. The browser keeps the focus inside it, and gives it back afterwards. */
export function Dialog({ label, class: kind, onClose, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  // Unmounting closes it too, which must not close whatever took its place.
  const closed = (event: Event) => (event.target as Element).isConnected && onClose();
  return (
    <dialog ref={element} class={kind} aria-label={label} onClose={closed}>
      {children}
      <ClickCover />
    </dialog>
  );
}
