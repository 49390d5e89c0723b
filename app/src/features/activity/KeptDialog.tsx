import { reviewing } from "../../api/act";
import { Dialog } from "../../ui/Dialog";
import { Reversal } from "./Reversal";

const close = () => (reviewing.value = null);

/** What an undo or redo has left, over whatever view it was made in. */
export default function KeptDialog() {
  return (
    reviewing.value && (
      <Dialog label="What was kept" class="large" onClose={close}>
        <h2>What was kept</h2>
        <Reversal {...reviewing.value} onClose={close} />
      </Dialog>
    )
  );
}
