// For the editor: which of a source's known cases its saved version still breaks.
import { CircleCheck, CircleDashed, CircleX } from "lucide-preact";
import { linkTo } from "../../core/address";
import { useRequest } from "../../core/api";
import { countOf, formatCount } from "../../core/format";
import type { CheckResult } from "../../core/types";
import { useResult } from "../../core/use-job";
import type { ChosenSource } from "../../source/use-source";
import { requirementsOf } from "./view";

const MOST_NAMED = 5;

function describe({ broken, known, cases }: CheckResult): string {
  if (broken === 0)
    return known === 1 ? "The known case no longer breaks." : `None of ${known} known cases breaks now.`;
  const seeds = [...new Set(cases.map(({ seed }) => seed))];
  const named = `${seeds.slice(0, MOST_NAMED).join(", ")}${seeds.length > MOST_NAMED ? " and more" : ""}`;
  const count = `${formatCount(broken)} of ${countOf(known, "known case")} still ${broken === 1 ? "breaks" : "break"}`;
  return seeds.length > 0 ? `${count}: ${seeds.length === 1 ? "seed" : "seeds"} ${named}.` : `${count}.`;
}

export function KnownCasesLine({ source }: { source: ChosenSource }) {
  const { about } = source;
  const listed = useRequest(about && `sources/${encodeURIComponent(about.name)}/cases`);
  const cases = listed.data?.cases ?? [];
  const require = requirementsOf(cases).filter((text) => !about?.requirements?.includes(text));
  const { job, error, isStale } = useResult(
    ["check"],
    cases.length > 0 ? { ...source.request, kind: "check", only_known: true, require } : undefined,
  );
  if (cases.length === 0) return null;
  const result = isStale ? undefined : job?.result;
  const Icon = !result ? CircleDashed : result.broken > 0 ? CircleX : CircleCheck;
  const waiting = error
    ? `The known cases could not be run. ${error}`
    : `Running ${countOf(cases.length, "known case")}…`;
  const query = { source: source.reference, scope: "known", require: require.join("\n") || undefined };
  return (
    <p class={`known-line ${!result ? "" : result.broken > 0 ? "broken" : "holds"}`} role="status">
      <Icon />
      <span>
        {result ? describe(result) : waiting} <a href={linkTo("check", query)}>Open in Check</a>
      </span>
    </p>
  );
}
