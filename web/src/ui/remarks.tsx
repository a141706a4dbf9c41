import { plainNote } from "../core/format";
import type { Description, Job } from "../core/types";
import { Notice } from "./notice";

interface RemarksProps {
  job?: Pick<Job, "remarks">;
  /** A source whose own notes the page shows already. */
  about?: Description;
}

/** What a job assumed, left out, subsampled or ignored. */
export function Remarks({ job, about }: RemarksProps) {
  const shown = [...(about?.notes ?? []), ...(about?.unrepeatable ? [about.unrepeatable] : [])];
  const remarks = job?.remarks.filter((remark) => !shown.some((note) => remark.endsWith(note))) ?? [];
  if (remarks.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul class="remarks">
        {remarks.map((remark) => (
          <li key={remark}>{plainNote(remark)}</li>
        ))}
      </ul>
    </Notice>
  );
}
