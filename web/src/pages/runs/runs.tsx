// Runs: every stored job, live, on any size of screen.
import "./runs.css";
import { useEffect, useState } from "preact/hooks";
import { linkTo } from "../../core/address";
import type { Page } from "../../core/page";
import { useLive } from "../../core/socket";
import { Empty, Notice } from "../../ui/notice";
import { RunRow } from "./run-row";

const PAGE_SIZE = 50;

function Runs() {
  const [offset, setOffset] = useState(0);
  const { data, error, isStale } = useLive("jobs", { limit: PAGE_SIZE + 1, offset });
  const jobs = data?.jobs ?? [];
  const isPastTheEnd = !isStale && data?.jobs.length === 0 && offset > 0;
  useEffect(() => void (isPastTheEnd && setOffset(offset - PAGE_SIZE)), [isPastTheEnd, offset]);
  return (
    <div class="sheet">
      <div>
        <h1>Runs</h1>
        <p class="muted">A run goes on with the browser closed, and picks up again if the server restarts.</p>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {data && !isStale && jobs.length === 0 && offset === 0 && (
        <div class="card">
          <Empty title="No runs yet">
            <p>
              In <a href={linkTo("explore")}>Explore</a>, choose “Run and save” to keep what you see.
            </p>
          </Empty>
        </div>
      )}
      {jobs.length > 0 && (
        <ul class="card run-list">
          {jobs.slice(0, PAGE_SIZE).map((job) => (
            <RunRow key={job.id} job={job} />
          ))}
        </ul>
      )}
      <div class="row">
        {offset > 0 && <button onClick={() => setOffset(offset - PAGE_SIZE)}>Newer</button>}
        {jobs.length > PAGE_SIZE && <button onClick={() => setOffset(offset + PAGE_SIZE)}>Older</button>}
      </div>
    </div>
  );
}

export const runsPage: Page = { name: "runs", title: "Runs", View: Runs, isPrivate: true };
