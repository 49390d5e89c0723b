import { useState } from "preact/hooks";
import { messageOf, post } from "../api/client";
import { keepSession } from "../api/session";

export function SignIn() {
  const [outcome, setOutcome] = useState<{ busy?: true; error?: string }>({});

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (outcome.busy) return;
    const given = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    setOutcome({ busy: true });
    try {
      keepSession((await (await post("session", given)).json()).token);
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
  }

  return (
    <form class="sign-in" aria-label="Sign in" onSubmit={submit}>
      <label class="field">
        <span>Name</span>
        <input name="name" autocomplete="username" autocapitalize="none" spellcheck={false} required />
      </label>
      <label class="field">
        <span>Password</span>
        <input name="password" type="password" autocomplete="current-password" maxLength={128} required />
      </label>
      {outcome.error && (
        <p class="notice error" role="alert">
          {outcome.error}
        </p>
      )}
      <button type="submit" class="primary" aria-busy={outcome.busy}>
        Sign in
      </button>
    </form>
  );
}
