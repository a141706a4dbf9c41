// The card that stands before someone is in: for signing in, and for joining.
import "./account.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../core/api";
import { Logo } from "../ui/brand";
import { Notice } from "../ui/notice";

export type Fields = Record<string, string | undefined>;

export function fieldsOf(event: Event): Fields {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Fields;
}

interface GateProps {
  title: string;
  action?: string;
  problem?: string;
  onSubmit?: (fields: Fields) => Promise<unknown>;
  children?: ComponentChildren;
  after?: ComponentChildren;
}

export function Gate({ title, action, problem, onSubmit, children, after }: GateProps) {
  const [failure, setFailure] = useState(problem);
  const [isBusy, setBusy] = useState(false);
  const submit = (event: Event) => {
    setBusy(true);
    onSubmit?.(fieldsOf(event))
      .catch((error: unknown) => setFailure(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return (
    <main class="gate">
      <form class="card" onSubmit={submit}>
        <Logo size={40} />
        <h1>{title}</h1>
        {children}
        {action && !isSecureContext && (
          <Notice tone="warning">
            This connection is not encrypted, so others on the network can read what you type. Use no password that you
            use elsewhere.
          </Notice>
        )}
        {failure && <Notice tone="error">{failure}</Notice>}
        {action && (
          <button class="primary" disabled={isBusy}>
            {action}
          </button>
        )}
        {after}
      </form>
    </main>
  );
}

/** Under a gate's button: another way in. */
export function OtherWay({ onChoose, children }: { onChoose: () => void; children: string }) {
  return (
    <button type="button" class="quiet" onClick={onChoose}>
      {children}
    </button>
  );
}

interface FieldProps {
  label: string;
  name: string;
  type?: "text" | "password";
  autocomplete?: string;
  value?: string;
  isOptional?: boolean;
}

export function Field({ label, name, type = "text", autocomplete = "off", value, isOptional }: FieldProps) {
  return (
    <label class="field">
      {label}
      <input
        name={name}
        type={type}
        autocomplete={autocomplete}
        autocapitalize="off"
        defaultValue={value}
        required={!isOptional}
      />
    </label>
  );
}
