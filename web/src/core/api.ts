// Calling the server. Addresses are relative, so that the client works under a proxy's sub-path.
import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Replies } from "./types";
import { chosenWorkspace } from "./workspace";

export const SIGNED_OUT_EVENT = "rangefinder-signed-out";

const POLL_MILLISECONDS = 1500;

/** No answer at all, or a proxy's. */
const SERVER_IS_AWAY = [0, 502, 504];

type Pattern<Path> = Path extends `${infer Bare}?${string}`
  ? Pattern<Bare>
  : Path extends `${infer Resource}/${string}/${infer Action}`
    ? `${Resource}/{}/${Action}`
    : Path extends `${infer Resource}/${string}`
      ? `${Resource}/{}`
      : Path & string;

/** What the server declares that a route answers. A path that fits no route gives `unknown`. */
export type Reply<Method extends string, Path> = `${Method} ${Pattern<Path>}` extends infer Route extends keyof Replies
  ? Replies[Route]
  : unknown;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

let guestToken: string | undefined;

/** While a read-only link is open, requests carry its token in place of the cookie. */
export function actAsGuest(token: string | undefined): void {
  guestToken = token;
}

/** The address of a route, in the present workspace unless the path names another. `path` follows "api/". */
export function apiLink(path: string): string {
  const link = new URL(`api/${path}`, location.href);
  if (chosenWorkspace && !link.searchParams.has("workspace")) link.searchParams.set("workspace", `${chosenWorkspace}`);
  return link.href;
}

interface Extras {
  signal?: AbortSignal;
  token?: string;
}

async function send(
  method: string,
  path: string,
  body?: unknown,
  { signal, token = guestToken }: Extras = {},
): Promise<Response> {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(apiLink(path), { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new ApiError("The server cannot be reached. Check that it is running, and try again.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && !token) dispatchEvent(new Event(SIGNED_OUT_EVENT));
  const refusal = (await response.json().catch(() => ({}))) as { error?: string };
  throw new ApiError(refusal.error ?? `The server answered ${response.status}.`, response.status);
}

/** It throws an ApiError with the server's own message. */
export async function api<Method extends string, Path extends string>(
  method: Method,
  path: Path,
  body?: unknown,
  extras?: Extras,
): Promise<Reply<Method, Path>> {
  return (await (await send(method, path, body, extras)).json()) as Reply<Method, Path>;
}

export async function apiFile(path: string): Promise<Blob> {
  return (await send("GET", path)).blob();
}

export interface Loaded<Answer> {
  /** While the next answer loads this is still the last one, so that pages do not flicker. */
  data?: Answer;
  error?: string;
  isLoading: boolean;
  reload: () => void;
}

/**
 * Asks again whenever the path, the body or `revision` changes, and until a server that is away comes back. With a body
 * it is a POST; with no path, nothing.
 */
export function useRequest<Path extends string>(
  path: Path | "" | undefined,
  body?: undefined,
  revision?: unknown,
): Loaded<Reply<"GET", Path>>;
export function useRequest<Path extends string>(
  path: Path | "" | undefined,
  body: object | undefined,
  revision?: unknown,
): Loaded<Reply<"POST", Path>>;
export function useRequest(path: string | undefined, body?: object, revision?: unknown): Loaded<unknown> {
  const [reloads, setReloads] = useState(0);
  const reload = useCallback(() => setReloads((count) => count + 1), []);
  const key = JSON.stringify([path, body, revision, reloads]);
  const [loaded, setLoaded] = useState<{ key?: string; data?: unknown; error?: string }>({});
  useLayoutEffect(() => {
    const [path, body] = JSON.parse(key) as [string | null, unknown];
    if (path === null) return setLoaded((last) => (last.key ? {} : last));
    const abort = new AbortController();
    const ask = (): void =>
      void api(body ? "POST" : "GET", path, body ?? undefined, abort).then(
        (data) => abort.signal.aborted || setLoaded({ key, data }),
        (error: unknown) => {
          if (abort.signal.aborted) return;
          setLoaded({ key, error: messageOf(error) });
          if (error instanceof ApiError && SERVER_IS_AWAY.includes(error.status)) setTimeout(ask, POLL_MILLISECONDS);
        },
      );
    ask();
    return () => abort.abort();
  }, [key]);
  if (path === undefined) return { isLoading: false, reload };
  const isLoading = loaded.key !== key;
  return { data: loaded.data, error: isLoading ? undefined : loaded.error, isLoading, reload };
}

/** For what the socket cannot follow: asks again and again, until an answer is final. */
export function usePolled<Path extends string>(
  path: Path | "" | undefined,
  isFinal?: (answer: Reply<"GET", Path>) => boolean,
): Loaded<Reply<"GET", Path>> {
  const loaded = useRequest(path);
  const { data, isLoading, reload } = loaded;
  const isDue = !isLoading && !(data && isFinal?.(data));
  useEffect(() => {
    const timer = isDue ? setInterval(reload, POLL_MILLISECONDS) : undefined;
    return () => clearInterval(timer);
  }, [isDue, reload]);
  return loaded;
}
