// The address holds the view, as #/page?name=value, so that Back, reload and a pasted link all work.
import { SharedValue, useShared } from "./shared-value";

/** A change to undefined removes the name. */
export type Query = Record<string, string | undefined>;

export interface Address {
  page: string;
  query: Query;
}

/** Changes closer together than this are one step of history. Browsers also refuse to record many a second. */
const SETTLE_MILLISECONDS = 250;

function read(): Address {
  const [path = "", search = ""] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  return { page: path, query: Object.fromEntries(new URLSearchParams(search)) };
}

export const address = new SharedValue(read());
let settling: number | undefined;
let pushed = "";

function settle(): void {
  // The address may have just been changed from outside, with its event still to come.
  if (settling !== undefined && location.hash === pushed)
    history.replaceState(null, "", linkTo(address.value.page, address.value.query));
  clearTimeout(settling);
  settling = undefined;
}

addEventListener("hashchange", () => {
  clearTimeout(settling);
  settling = undefined;
  address.value = read();
});
// A link that is followed at once must find the last change in the history already.
addEventListener("pointerdown", settle, { capture: true });

export function linkTo(page: string, query: Query = {}): string {
  const pairs = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  const search = new URLSearchParams(pairs).toString();
  return `#/${page}${search && "?"}${search}`;
}

export function goTo(page: string, query: Query = {}): void {
  settle();
  history.pushState(null, "", linkTo(page, query));
  address.value = { page, query };
}

/** Changes part of the present view. It is for a stream of changes too, such as a slider's. */
export function changeView(changes: Query): void {
  address.value = { page: address.value.page, query: { ...address.value.query, ...changes } };
  clearTimeout(settling);
  if (settling === undefined) {
    history.pushState(null, "", linkTo(address.value.page, address.value.query));
    pushed = location.hash;
  }
  settling = setTimeout(settle, SETTLE_MILLISECONDS);
}

export function replaceAddress(link: string): void {
  clearTimeout(settling);
  settling = undefined;
  history.replaceState(null, "", link);
  address.value = read();
}

export function useAddress(): Address {
  return useShared(address);
}

/** A list that the address holds as JSON. A mangled one counts as empty. */
export function listIn<Item>(text: string | undefined): Item[] {
  try {
    const list: unknown = JSON.parse(text ?? "[]");
    return Array.isArray(list) ? (list as Item[]) : [];
  } catch {
    return [];
  }
}

export function changeList(name: string, list: unknown[]): void {
  changeView({ [name]: list.length > 0 ? JSON.stringify(list) : undefined });
}
