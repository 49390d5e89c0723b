import "./draft-list.css";
import { Lazy } from "../../shell/Lazy";
import { route } from "../../shell/router";
import { DraftList } from "./DraftList";

const loadEditor = () => import("./DraftEditor");

export default function DraftsView() {
  const id = route.value[1];
  return id ? <Lazy key={id} load={loadEditor} /> : <DraftList />;
}
