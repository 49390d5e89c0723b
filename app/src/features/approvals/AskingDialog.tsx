import { useEffect, useRef, useState } from "preact/hooks";
import { asking } from "../../api/act";
import { call, messageOf } from "../../api/client";
import { toast } from "../../shell/toasts";
import { Dialog } from "../../ui/Dialog";
import { Answer } from "./Answer";
import { deny } from "./answering";
import type { Preview } from "./previews";

/** Puts a call of the person's own to them, over whatever view they made it in. */
export default function AskingDialog() {
  return asking.value && <Question key={asking.value.approvalId} {...asking.value} />;
}

function Question({ approvalId, settled }: NonNullable<typeof asking.value>) {
  const [preview, setPreview] = useState<Preview>();
  const inside = useRef<HTMLHeadingElement>(null);
  const isBusy = useRef(false);

  useEffect(() => {
    call("get_approval", { approval_id: approvalId }).then(
      (approval) => (approval.preview ? setPreview(approval.preview) : settled(approval.result)),
      (error) => {
        toast(messageOf(error), { tone: "error" });
        settled();
      },
    );
  }, []);

  function dismiss() {
    // A send that has begun cannot be called off, so the dialog stays to say how it ends.
    if (isBusy.current) return inside.current?.closest("dialog")?.showModal();
    settled();
    deny(approvalId).catch(() => "It waits in the inbox, if anywhere.");
  }

  if (!preview) return null;
  return (
    <Dialog label="Go ahead?" onClose={dismiss}>
      <h2 ref={inside}>Go ahead?</h2>
      <Answer
        approvalId={approvalId}
        preview={preview}
        choices={["Go ahead", "Cancel"]}
        onBusy={(busy) => (isBusy.current = busy)}
        onSettled={settled}
      />
    </Dialog>
  );
}
