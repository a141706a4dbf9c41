// Who is here, and in which workspace. The workspace is in the address, before the #, so that a pasted link keeps it.
import { SharedValue, useShared } from "./shared-value";
import type { Me } from "./types";

const search = new URLSearchParams(location.search);
const chosenWorkspace = Number(search.get("workspace")) || undefined;
export const sharedSession = search.get("session") ?? undefined;

export const me = new SharedValue<Me | undefined>(undefined);

/**
 * Whose page this is, and in which workspace. Every request says so, and is refused once someone else has signed in on
 * this browser. A page never passes to another person, since it holds their work: it is loaded afresh.
 */
export const owner: { person?: number; workspace?: number } = { workspace: chosenWorkspace };

me.listen((now) => {
  if (now && owner.person && now.person !== owner.person)
    return sharedSession ? location.reload() : enterWorkspace(undefined);
  owner.person ??= now?.person;
  owner.workspace ??= now?.workspace || undefined;
});

export function useMe(): Me | undefined {
  return useShared(me);
}

/** Whether they may save and run here, as neither a viewer nor a guest may. */
export function isMember(me: Me | undefined): boolean {
  return me?.role === "member" || me?.role === "admin";
}

export function useIsMember(): boolean {
  return isMember(useMe());
}

/** Everything on the page belongs to one workspace, so going to another loads it afresh. */
export function enterWorkspace(workspace: number | undefined, view = "#/", session?: string): void {
  const pairs = Object.entries({ workspace, session }).filter(([, value]) => value !== undefined);
  const target = new URL(`./${view}`, location.href);
  target.search = pairs.map((pair) => pair.join("=")).join("&");
  const isSameDocument = target.search === location.search;
  location.assign(target);
  if (isSameDocument) location.reload();
}

/** The present view, as a link that opens for anyone in this workspace, whichever they were last in. */
export function linkToShare(view = location.hash): string {
  return `${me.value?.link}?workspace=${me.value?.workspace}${view}`;
}

/** A key for this browser's storage that the next person at the keyboard will not pick up. */
export function personalKey(name: string): string {
  return `rangefinder:${owner.person}:${owner.workspace}:${name}`;
}
