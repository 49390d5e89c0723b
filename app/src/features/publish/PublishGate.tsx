import { toPublish } from "../../shell/attention";
import { Lazy } from "../../shell/Lazy";

const load = () => import("./PublishDialog");

export default function PublishGate() {
  return toPublish.value && <Lazy key={toPublish.value} load={load} />;
}
