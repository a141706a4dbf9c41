// Check: what breaks a generator's requirements, what a change did to its seeds, and which seeds meet a condition.
import "./check.css";
import { changeView, useAddress } from "../../core/address";
import type { Page } from "../../core/page";
import { SourcePanel } from "../../source/source-panel";
import { useSource } from "../../source/use-source";
import { Loading, Notice } from "../../ui/notice";
import { Segmented } from "../../ui/segmented";
import { CheckTab } from "./check-tab";
import { DiffTab } from "./diff-tab";
import { FindTab } from "./find-tab";
import { viewOfJob } from "./view";

const TABS = [
  { value: "check", label: "Check", help: "Look for samples that crash or break a requirement", View: CheckTab },
  { value: "diff", label: "Diff", help: "See which seeds a change alters", View: DiffTab },
  { value: "find", label: "Find", help: "Find seeds that meet a condition", View: FindTab },
] as const;

function Check() {
  const { query } = useAddress();
  const source = useSource(query);
  const { about } = source;
  const { value: tab, View } = TABS.find(({ value }) => value === query.tab) ?? TABS[0];
  const tabs = (
    <Segmented
      label="Analysis"
      value={tab}
      options={[...TABS]}
      onChange={(tab) => changeView({ tab, run: undefined, effort: undefined })}
    />
  );
  return (
    <div class="panes check">
      {about ? (
        <View key={about.hash} source={source} about={about} query={query} tabs={tabs} />
      ) : (
        <>
          <aside aria-label="The source and its parameters">
            <SourcePanel source={source} />
          </aside>
          <section aria-label="Analysis">
            <h1 class="unseen">Check</h1>
            <div class="row">{tabs}</div>
            {source.error ? <Notice tone="error">{source.error}</Notice> : <Loading>Opening the source…</Loading>}
          </section>
        </>
      )}
    </div>
  );
}

export const checkPage: Page = {
  name: "check",
  title: "Check",
  View: Check,
  sharesSource: true,
  opens: (job) => (TABS.some(({ value }) => value === job.kind) ? viewOfJob(job) : undefined),
};
