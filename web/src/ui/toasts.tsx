import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../core/api";
import { SharedValue, useShared } from "../core/shared-value";
import { copyText } from "../core/transfer";

interface Toast {
  text: string;
  tone: "info" | "error";
}

const MILLISECONDS = { info: 2500, error: 7000 };
const toasts = new SharedValue<Toast[]>([]);

export function showToast(text: string, tone: Toast["tone"] = "info"): void {
  const toast = { text, tone };
  toasts.value = [...toasts.value.filter((other) => other.text !== text), toast];
  setTimeout(() => (toasts.value = toasts.value.filter((other) => other !== toast)), MILLISECONDS[tone]);
}

/** Does something that the user asked for, and tells them if it fails. */
export function attempt(action: Promise<unknown>, success?: string): void {
  action.then(
    () => success && showToast(success),
    (error: unknown) => showToast(messageOf(error), "error"),
  );
}

export function copyAndSay(text: string, what: string): void {
  copyText(text);
  showToast(`Copied ${what}.`);
}

export function Toasts() {
  const shown = useShared(toasts);
  const layer = useRef<HTMLDivElement>(null);
  // Opening the popover again puts it above any dialog that has opened since.
  useLayoutEffect(() => {
    layer.current?.togglePopover(false);
    layer.current?.togglePopover(true);
  }, [shown]);
  return (
    <div ref={layer} class="toasts" popover="manual" role="status">
      {shown.map((toast) => (
        <div key={toast.text} class={toast.tone}>
          {toast.text}
        </div>
      ))}
    </div>
  );
}
