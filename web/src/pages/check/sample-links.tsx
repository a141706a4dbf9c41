// Ways from a sample to the pages where it can be worked on.
import { linkTo, type Query } from "../../core/address";
import type { Description, Library, Sample, Seed, Settings } from "../../core/types";
import { READING, type Origin } from "../../core/view";
import { isCode, settingsToQuery } from "../../source/use-source";

export function changedIn(settings: Settings, { parameters }: Description): Settings {
  const isUsual = (name: string) =>
    parameters.some((each) => each.name === name && String(each.default) === String(settings[name]));
  return Object.fromEntries(Object.entries(settings).filter(([name]) => !isUsual(name)));
}

export function queryOfSample({ source, ...reading }: Origin, seed: Seed): Query {
  const read = Object.entries(reading).map(([name, value]) => [READING + name, value] as const);
  return { source, ...Object.fromEntries(read), sample: String(seed) };
}

interface SampleLinksProps {
  sample: Sample;
  origin: Origin;
  about: Description;
  library?: Library;
}

export function SampleLinks({ sample, origin, about, library }: SampleLinksProps) {
  // The newest version goes by its bare name, so that the editor follows it as it is mended.
  const newest = library?.saved.find(({ name, version }) => `${name}@${version}` === origin.source);
  const query = {
    ...queryOfSample({ ...origin, source: newest?.name ?? origin.source }, sample.seed),
    ...settingsToQuery(changedIn(sample.parameters, about)),
  };
  const hasCode = about.version > 0 && (isCode(about.name) || ["c", "lua"].includes(about.kind));
  return (
    <>
      {hasCode && (
        <a class="button" href={linkTo("edit", query)}>
          Open in the editor
        </a>
      )}
      <a class="button" href={linkTo("explore", query)}>
        Open in Explore
      </a>
    </>
  );
}
