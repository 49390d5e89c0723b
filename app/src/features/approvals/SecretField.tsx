import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  name: string;
  /** A send has just found that the desk lacks it. */
  isMissing?: boolean;
  value: string;
  onInput: (value: string) => void;
}

/** What is typed here goes with the yes, to the desk alone. */
export function SecretField({ name, isMissing, value, onInput }: Props) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => (isMissing ? field.current?.focus() : undefined), [isMissing]);
  return (
    <label class="field">
      <span>{name}</span>
      <input
        ref={field}
        type="password"
        autocomplete="off"
        value={value}
        // It may have just taken the focus from an Enter, whose twin is no yes.
        onKeyDown={(event) => event.key === "Enter" && !value && event.preventDefault()}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <small>{isMissing && "It serves this send alone. "}No agent or model ever sees it.</small>
    </label>
  );
}
