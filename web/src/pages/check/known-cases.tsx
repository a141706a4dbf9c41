// The cases that saved checks of a source have found.
import { useState } from "preact/hooks";
import { linkTo } from "../../core/address";
import { api } from "../../core/api";
import { countOf, formatSettings } from "../../core/format";
import type { Description, KnownCase } from "../../core/types";
import { settingsToQuery, type ChosenSource } from "../../source/use-source";
import { Confirm } from "../../ui/dialog";
import { ForMembers } from "../../ui/for-members";
import { attempt } from "../../ui/toasts";
import { changedIn, queryOfSample } from "./sample-links";
import { NO_FAILURE } from "./view";

interface KnownCasesProps {
  source: ChosenSource;
  about: Description;
  cases: KnownCase[];
  onForgotten: () => void;
}

export function KnownCases({ source, about, cases, onForgotten }: KnownCasesProps) {
  const [isForgetting, setForgetting] = useState(false);
  if (cases.length === 0) return null;
  const forget = () => api("DELETE", `sources/${encodeURIComponent(about.name)}/cases`).then(onForgotten);
  const origin = { ...source.reading, source: source.reference };
  return (
    <section class="known-cases" aria-label="Known cases">
      <div class="panel-heading">
        <h2>{countOf(cases.length, "known case")}</h2>
        <ForMembers>
          <button class="quiet push" onClick={() => setForgetting(true)}>
            Forget
          </button>
        </ForMembers>
      </div>
      <p class="muted">Each check runs these first.</p>
      <ul>
        {cases.map(({ seed, parameters, requirement }, place) => (
          <li key={place}>
            <a href={linkTo("explore", { ...queryOfSample(origin, seed), ...settingsToQuery(parameters) })}>
              Seed {seed}
            </a>
            {requirement === NO_FAILURE ? <p>a crash, error or hang</p> : <code>{requirement}</code>}
            <p class="muted">{formatSettings(changedIn(parameters, about))}</p>
          </li>
        ))}
      </ul>
      {isForgetting && (
        <Confirm
          title={`Forget ${countOf(cases.length, "known case")}?`}
          action="Forget"
          onConfirm={() => attempt(forget())}
          onClose={() => setForgetting(false)}
        >
          Checks of {about.name} will no longer run them first, and the editor will no longer try them at each save.
        </Confirm>
      )}
    </section>
  );
}
