import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { linkTo } from "../../core/address";
import { api } from "../../core/api";
import { Confirm } from "../../ui/dialog";
import { attempt } from "../../ui/toasts";

interface SourceCardProps {
  name: string;
  summary: string;
  isSaved?: boolean;
}

export function SourceCard({ name, summary, isSaved }: SourceCardProps) {
  const [isDeleting, setDeleting] = useState(false);
  return (
    <li class="card source-card">
      <h3>
        <a href={linkTo("explore", { source: name })}>{name}</a>
      </h3>
      <p class="muted">{summary}</p>
      <div class="row actions">
        {isSaved && (
          <button class="icon" title="Delete" aria-label={`Delete ${name}`} onClick={() => setDeleting(true)}>
            <Trash2 />
          </button>
        )}
      </div>
      {isDeleting && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          onConfirm={() => attempt(api("DELETE", `sources/${encodeURIComponent(name)}`))}
          onClose={() => setDeleting(false)}
        >
          Every version of it goes. Its runs keep their own copies, and still open.
        </Confirm>
      )}
    </li>
  );
}
