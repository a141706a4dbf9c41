// Saving some samples as a zip of level files, in a format that suits their content.
import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../core/api";
import { countOf, formatCount } from "../core/format";
import { bytesOf, download } from "../core/transfer";
import { isOfKind, isUnderWay, type JobRequest } from "../core/types";
import { attempt, showToast } from "../ui/toasts";

const LEVEL_FORMATS = { txt: "Text", png: "PNG", tmx: "Tiled (.tmx)", tmj: "Tiled (.tmj)", json: "JSON" };

/** By kind of content, where it is not drawn as a level. */
const FORMATS: Record<string, Record<string, string>> = {
  heights: { csv: "CSV", png: "PNG, 16-bit grey", json: "JSON" },
  graph: { json: "JSON" },
  record: { json: "JSON" },
  text: { txt: "Text" },
};

async function saveLevels(request: JobRequest): Promise<void> {
  let job = await api("POST", "jobs", request);
  while (isUnderWay(job)) job = await api("GET", `jobs/${job.id}?wait=10`);
  await api("DELETE", `jobs/${job.id}`);
  if (!isOfKind(job, "export", "find") || !job.result?.file)
    throw new Error(job.error ?? "There are no levels to save.");
  const { file } = job.result;
  const { levels, matching } = "levels" in job.result ? job.result : { levels: job.result.seeds.length, matching: 0 };
  download(file.name, new Blob([bytesOf(file.base64)]));
  showToast(
    levels < matching
      ? `Saved the first ${formatCount(levels)} of ${formatCount(matching)} levels.`
      : `Saved ${countOf(levels, "level")}.`,
  );
}

interface SaveLevelsProps {
  content: string;
  /** An export, or a search that exports what it finds. */
  requestFor: (format: string) => JobRequest;
}

export function SaveLevels({ content, requestFor }: SaveLevelsProps) {
  const formats: Record<string, string> = FORMATS[content] ?? LEVEL_FORMATS;
  const [chosen = "", setFormat] = useState<string>();
  const format = chosen in formats ? chosen : (Object.keys(formats)[0] ?? "");
  const [isSaving, setSaving] = useState(false);
  const save = () => {
    setSaving(true);
    attempt(saveLevels(requestFor(format)).finally(() => setSaving(false)));
  };
  return (
    <div class="row">
      <select
        aria-label="Format of the levels"
        value={format}
        onChange={(event) => setFormat(event.currentTarget.value)}
      >
        {Object.entries(formats).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <button disabled={isSaving} onClick={save}>
        <Download /> {isSaving ? "Saving…" : "Save these levels"}
      </button>
    </div>
  );
}
