// A field whose text takes effect on Enter or on leaving it. Text that it refuses stays, marked, and nothing is started
// or saved until that is mended: what is done is always what the fields say.
import { useState } from "preact/hooks";
import { showToast } from "./toasts";

/** `take` uses the text, or gives the reason why it cannot. A new `value` from elsewhere replaces what was typed. */
export function useTypedField(value: string, take: (text: string) => string | void) {
  const [typed, setTyped] = useState<{ over: string; text: string }>();
  const text = typed?.over === value ? typed.text : undefined;
  const refuse = (field: HTMLInputElement | null, reason = "") => field?.setCustomValidity(reason);
  return {
    value: text ?? value,
    ref: (field: HTMLInputElement | null) => void (text === undefined && refuse(field)),
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
      refuse(currentTarget);
      setTyped({ over: value, text: currentTarget.value });
    },
    onChange: ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
      const reason = take(currentTarget.value);
      if (!reason) return setTyped(undefined);
      refuse(currentTarget, reason);
      showToast(reason, "error");
    },
    onKeyDown: ({ key }: KeyboardEvent) => void (key === "Escape" && setTyped(undefined)),
  };
}

/** Has the field in use take effect, and throws if any field holds text that it has refused. */
export function commitFields(): void {
  const { activeElement: active } = document;
  if (active instanceof HTMLInputElement) {
    active.blur();
    active.focus();
  }
  const refused = [...document.querySelectorAll("input")].find(({ validity }) => validity.customError);
  refused?.focus();
  if (refused) throw new Error(refused.validationMessage);
}
