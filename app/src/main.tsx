import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";
import { followDesk } from "./api/live";
import { signIn } from "./api/session";
import { App } from "./shell/App";

signIn().then(() => {
  render(<App />, document.body);
  followDesk();
});
