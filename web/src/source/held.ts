// The parameters that stay at their sliders while the others are randomised or searched.
import type { Query } from "../core/address";
import type { Description, Job, Settings } from "../core/types";

export function heldOf(about: Description | undefined, query: Query): string[] {
  const [set = [], varied = []] = [query.holds?.split(","), query.frees?.split(",")];
  const usual = about?.parameters.filter(({ name, held }) => set.includes(name) || (held && !varied.includes(name)));
  return query.held?.split(",") ?? usual?.map(({ name }) => name) ?? [];
}

export function freeOf(about: Description | undefined, held: string[]): string[] {
  return about?.parameters.map(({ name }) => name).filter((name) => !held.includes(name)) ?? [];
}

/** The options that hold those parameters at their sliders, and free all the others. */
export function heldOptions(about: Description, held: string[], settings: Settings) {
  return {
    set: Object.fromEntries(Object.entries(settings).filter(([name]) => held.includes(name))),
    vary: about.parameters.filter((each) => each.held && !held.includes(each.name)).map(({ name }) => name),
  };
}

/** A job says only how it differs from what its generator holds by default. */
export function heldOfJob({ options }: Job): Query {
  const varied = options.vary as string[] | undefined;
  return { holds: Object.keys(options.set ?? {}).join() || undefined, frees: varied?.join() || undefined };
}
