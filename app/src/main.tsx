import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";
import { followDesk } from "./api/live";
import { learnWayToSignIn, signIn } from "./api/session";
import { App } from "./shell/App";
import { ClickCover } from "./shell/repeatedClicks";

Promise.all([signIn(), learnWayToSignIn()]).then(() => {
  render(
    <>
      <App />
      <ClickCover />
    </>,
    document.body,
  );
  followDesk();
});
