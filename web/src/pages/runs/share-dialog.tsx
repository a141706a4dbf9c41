import { useState } from "preact/hooks";
import { CopyField } from "../../account/secret";
import { api, useRequest } from "../../core/api";
import { countOf, titleOf } from "../../core/format";
import type { Job } from "../../core/types";
import { Dialog } from "../../ui/dialog";
import { attempt } from "../../ui/toasts";

export function ShareDialog({ job, onClose }: { job: Job; onClose: () => void }) {
  const path = `jobs/${job.id}/links` as const;
  const [link, setLink] = useState<string>();
  const open = useRequest(path, undefined, link).data?.tokens.length ?? 0;
  return (
    <Dialog title={`Share ${titleOf(job)}`} onClose={onClose}>
      <p class="muted">
        Anyone with a link can see this run’s plots, samples and rows, and nothing else. They need no account.
      </p>
      {link && <CopyField label="The read-only link" text={link} />}
      <div class="row">
        {!link && (
          <button class="primary" onClick={() => attempt(api("POST", path).then(({ link }) => setLink(link)))}>
            Make a read-only link
          </button>
        )}
        {open > 0 && (
          <button class="danger" onClick={() => attempt(api("DELETE", path).then(onClose), "Revoked.")}>
            Revoke {countOf(open, "link")}
          </button>
        )}
      </div>
    </Dialog>
  );
}
