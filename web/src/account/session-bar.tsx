// A shared session: this browser's address follows the session's view, and moves it if its person may.
import { Copy, Users } from "lucide-preact";
import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { address, linkTo, replaceAddress, type Address } from "../core/address";
import { api } from "../core/api";
import { create, randomName } from "../core/create";
import { PagesContext, type Page } from "../core/page";
import { useFeed } from "../core/socket";
import type { Frames, Session } from "../core/types";
import { enterWorkspace, useMe } from "../core/workspace";
import { attempt, copyAndSay, showToast } from "../ui/toasts";

const THIS_BROWSER = randomName();
const linkOf = ({ page, query }: Address) => linkTo(page, query);

/** One move is on its way at a time, and only the latest waits behind it. */
function makeSender(id: string) {
  let latest: Address | undefined;
  let isSending = false;
  const sendAll = async () => {
    isSending = true;
    try {
      for (let next; (next = latest);) {
        latest = undefined;
        await api("PUT", `sessions/${id}`, { ...next, mover: THIS_BROWSER });
      }
    } finally {
      isSending = false;
    }
  };
  return (view: Address) => {
    latest = view;
    if (!isSending) attempt(sendAll());
  };
}

function follow(view: Address, state: { isApplying: boolean; lastMoveWasOurs: boolean }): void {
  state.lastMoveWasOurs = false;
  state.isApplying = true;
  if (linkOf(view) !== linkOf(address.value)) replaceAddress(linkOf(view));
  state.isApplying = false;
}

function useSharedView(id: string, session: Session | undefined, pages: Page[]) {
  const state = useRef({ session, isApplying: false, lastMoveWasOurs: false }).current;
  state.session = session;
  useLayoutEffect(() => {
    const isPrivate = () => pages.find(({ name }) => name === address.value.page)?.isPrivate;
    // Our own moves come back late, and would drag the slider backwards; unless another's came between.
    if (!session || isPrivate() || (session.view.mover === THIS_BROWSER && state.lastMoveWasOurs)) return;
    follow(session.view, state);
  }, [session, pages, state]);
  useEffect(() => {
    const send = makeSender(id);
    const isPrivate = (page: string) => !!pages.find(({ name }) => name === page)?.isPrivate;
    let wasAway = isPrivate(address.value.page);
    return address.listen((view) => {
      const { session } = state;
      const comesBack = wasAway && Object.keys(view.query).length === 0;
      wasAway = isPrivate(view.page);
      if (!session || state.isApplying || wasAway) return;
      // A link in the top bar of a private page knows nothing of what the others are looking at.
      if (comesBack) return void setTimeout(() => follow(session.view, state));
      state.lastMoveWasOurs = true;
      if (session.can_steer) return send(view);
      if (linkOf(view) === linkOf(session.view)) return;
      showToast("You are following. To change things, choose “Make my copy”.");
      setTimeout(() => state.session && follow(state.session.view, state));
    });
  }, [id, pages, state]);
}

export function SessionBar({ id }: { id: string }) {
  const me = useMe();
  const { data, error } = useFeed<Frames["session"]>({ session: id });
  const session = data?.data;
  useSharedView(id, session, useContext(PagesContext));
  const own = me?.workspaces.find(({ role }) => role !== "viewer");
  const makeCopy = async () =>
    enterWorkspace(own?.id, linkOf(await create(`sessions/${id}/copy?workspace=${own?.id}`)));
  const leave = () =>
    session?.can_steer ? enterWorkspace(session.workspace, location.hash) : enterWorkspace(undefined);
  return (
    <section class="row session-bar" aria-label="Shared session">
      <Users />
      <strong>{error ?? (session?.can_steer === false ? "Following" : "Shared session")}</strong>
      {Object.entries(session?.people ?? {}).map(([person, name]) => (
        <span key={person} class={Number(person) === session?.view.person ? "person moving" : "person"}>
          {name}
        </span>
      ))}
      <div class="row push">
        {session?.can_steer === false && own && (
          <button class="primary" onClick={() => attempt(makeCopy())}>
            Make my copy
          </button>
        )}
        {session && (
          <button
            onClick={() => copyAndSay(`${me?.link}?workspace=${session.workspace}&session=${id}`, "the session's link")}
          >
            <Copy /> Copy link
          </button>
        )}
        <button onClick={leave}>Leave</button>
      </div>
    </section>
  );
}

export async function beginSession(): Promise<void> {
  const { id, workspace } = await create("sessions", address.value);
  enterWorkspace(workspace, linkOf(address.value), id);
}
