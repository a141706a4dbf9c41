import "./account.css";
import { Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Dialog } from "../ui/dialog";
import { copyAndSay } from "../ui/toasts";

export function CopyField({ label, text }: { label: string; text: string }) {
  return (
    <div class="row secret">
      <input readOnly aria-label={label} value={text} onFocus={(event) => event.currentTarget.select()} />
      <button onClick={() => copyAndSay(text, "it")}>
        <Copy /> Copy
      </button>
    </div>
  );
}

interface SecretDialogProps {
  title: string;
  secret: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** The server keeps only a hash of a link, token or code, so this is the one time that it is shown. */
export function SecretDialog({ title, secret, onClose, children }: SecretDialogProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <p class="muted">{children} Copy it now: it is not shown again.</p>
      <CopyField label={title} text={secret} />
    </Dialog>
  );
}
