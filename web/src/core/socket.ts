// Feeds: the server sends the latest state of whatever is subscribed to. A lost connection comes back by itself, and
// every feed with it.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, type Reply } from "./api";
import { SharedValue, useShared } from "./shared-value";
import { me, owner } from "./workspace";

interface Labels {
  as: string;
  tag: number;
}

/** A frame that has an error and no job in it is a refusal. */
type Frame = Labels & { error?: string; id?: string };

interface Subscription {
  message: object;
  tag: number;
  onFrame: (frame: Frame) => void;
}

const LONGEST_RETRY_MILLISECONDS = 5000;

/** A new message waits this long for the last one's first frame, so that a dragged slider is drawn on its way. */
const PATIENCE_MILLISECONDS = 150;

const subscriptions = new Map<string, Subscription>();
const offline = new SharedValue(false);
let socket: WebSocket | undefined;
let failures = 0;
let lastNumber = 0;

function send(message: object): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ ...message, ...owner }));
}

/** A socket cannot say why it was closed, or what changed while it was: we may be signed out, or have another role. */
function checkAccess(): void {
  api("GET", "me").then(
    (now) => JSON.stringify(now) !== JSON.stringify(me.value) && (me.value = now),
    () => undefined,
  );
}

function connect(): void {
  const address = new URL("ws", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  socket.onopen = () => {
    if (offline.value) checkAccess();
    failures = 0;
    offline.value = false;
    for (const [as, { message, tag }] of subscriptions) send({ ...message, as, tag });
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const frame = JSON.parse(data) as Frame;
    subscriptions.get(frame.as)?.onFrame(frame);
  };
  socket.onclose = () => {
    offline.value = true;
    checkAccess();
    setTimeout(
      () => {
        socket = undefined;
        if (subscriptions.size > 0) connect();
      },
      Math.min(200 * 2 ** failures++, LONGEST_RETRY_MILLISECONDS),
    );
  };
}

/** One named feed. Tuning it to a new message replaces the old one on the server. */
class Channel {
  private readonly name = `feed-${++lastNumber}`;
  private waiting?: () => void;
  private patience?: number;

  tune(message: object, onFrame: (frame: Frame) => void): void {
    this.waiting = () => {
      const tag = ++lastNumber;
      const accept = (frame: Frame) => {
        if (frame.tag !== tag) return;
        onFrame(frame);
        this.moveOn();
      };
      subscriptions.set(this.name, { message, tag, onFrame: accept });
      this.patience = setTimeout(() => this.moveOn(), PATIENCE_MILLISECONDS);
      if (socket) send({ ...message, as: this.name, tag });
      else connect();
    };
    if (this.patience === undefined) this.moveOn();
  }

  stop(): void {
    this.waiting = undefined;
    this.moveOn();
    if (subscriptions.delete(this.name)) send({ stop: this.name });
  }

  private moveOn(): void {
    const next = this.waiting;
    clearTimeout(this.patience);
    this.waiting = this.patience = undefined;
    next?.();
  }
}

export interface Fed<Data> {
  /** Until the next message's first frame comes, this is still the last one's. */
  data?: Data;
  /** The message that `data` answers. */
  asked?: object;
  error?: string;
  isStale: boolean;
}

interface FeedOptions<Data> {
  /** The feed is opened again when this changes. By default that is any change to the message. */
  key?: string;
  /** For feeds whose frames add to the ones before. */
  merge?: (earlier: Data, frame: Data) => Data;
}

export function useFeed<Data>(message: object | undefined, options: FeedOptions<Data> = {}): Fed<Data> {
  const key = message && (options.key ?? JSON.stringify(message));
  const [channel] = useState(() => new Channel());
  const [fed, setFed] = useState<Omit<Fed<Data>, "isStale"> & { key?: string }>({});
  const latest = useRef({ message, options });
  latest.current = { message, options };

  useLayoutEffect(() => () => channel.stop(), [channel]);
  useLayoutEffect(() => {
    const { message: asked, options } = latest.current;
    if (!asked) {
      channel.stop();
      return setFed({});
    }
    let data: Data | undefined;
    channel.tune(asked, (frame) => {
      if (frame.error !== undefined && frame.id === undefined) return setFed({ key, error: frame.error });
      data = data && options.merge ? options.merge(data, frame as Data) : (frame as Data);
      setFed({ key, asked, data });
    });
  }, [channel, key]);

  if (!message) return { isStale: false };
  return { ...fed, error: fed.key === key ? fed.error : undefined, isStale: fed.key !== key };
}

/** A GET route's answer, kept up to date. `path` follows "api/", and is not escaped. */
export function useLive<Path extends string>(path: Path | "" | undefined, query?: object): Fed<Reply<"GET", Path>> {
  const fed = useFeed<{ data: Reply<"GET", Path> }>(path === undefined ? undefined : { follow: `/api/${path}`, query });
  return { ...fed, data: fed.data?.data };
}

export function useIsOffline(): boolean {
  return useShared(offline);
}
