import "./app.css";
import { Moon, Share2, Sun, UserRound } from "lucide-preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { GuestView } from "./account/guest";
import { Join } from "./account/join";
import { beginSession, SessionBar } from "./account/session-bar";
import { secretIn, SignIn, useSignIn } from "./account/sign-in";
import { linkTo, useAddress } from "./core/address";
import { actAsGuest } from "./core/api";
import { PagesContext, type Page } from "./core/page";
import { useIsOffline } from "./core/socket";
import { toggleTheme, useTheme } from "./core/theme";
import type { Me } from "./core/types";
import { DropTarget } from "./import/import";
import { enterWorkspace, isMember, sharedSession, useMe } from "./core/workspace";
import { PAGES } from "./pages";
import { sourcePartOf } from "./source/use-source";
import { Brand } from "./ui/brand";
import { Empty } from "./ui/notice";
import { attempt, Toasts } from "./ui/toasts";

function Tools({ me, present }: { me: Me; present: Page }) {
  const isDark = useTheme() === "dark";
  const canShare = !sharedSession && !present.isPrivate && isMember(me);
  return (
    <div class="tools">
      {me.workspaces.length > 1 && (
        <select
          aria-label="Workspace"
          value={me.workspace}
          onChange={(event) =>
            enterWorkspace(
              Number(event.currentTarget.value),
              linkTo(present.isHidden && !present.isPrivate ? "" : present.name),
            )
          }
        >
          {me.workspaces.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
      {canShare && (
        <button
          class="icon"
          title="Look at this together, live"
          aria-label="Start a shared session"
          onClick={() => attempt(beginSession())}
        >
          <Share2 />
        </button>
      )}
      <button class="icon" onClick={toggleTheme} aria-label={isDark ? "Use the light theme" : "Use the dark theme"}>
        {isDark ? <Sun /> : <Moon />}
      </button>
      <a
        class="button icon"
        href={linkTo("people")}
        title={`${me.name}: account, people and what is running`}
        aria-label="People"
        aria-current={present.name === "people" ? "page" : undefined}
      >
        <UserRound />
      </a>
    </div>
  );
}

/** Past the top bar, and past the sliders where a page has them. */
function skipToWork(): void {
  const work = document.querySelector<HTMLElement>(".panes > section") ?? document.querySelector("main");
  work?.setAttribute("tabindex", "-1");
  work?.focus();
}

function TopBar({ me, present }: { me: Me; present: Page }) {
  const { query } = useAddress();
  const isOffline = useIsOffline();
  return (
    <header class="top-bar">
      <button class="skip" onClick={skipToWork}>
        Skip to the work
      </button>
      <Brand />
      <nav aria-label="Pages">
        {PAGES.filter((page) => !page.isHidden).map((page) => (
          <a
            key={page.name}
            href={linkTo(page.name, page.sharesSource && present.sharesSource ? sourcePartOf(query) : {})}
            aria-current={page === present ? "page" : undefined}
            aria-label={page.shortTitle && page.title}
            data-short={page.shortTitle}
          >
            <span>{page.title}</span>
          </a>
        ))}
      </nav>
      <span class="offline" role="status">
        {isOffline && me.role !== "none" && "Reconnecting…"}
      </span>
      <Tools me={me} present={present} />
    </header>
  );
}

function PageView({ page }: { page: Page }) {
  const [failure] = useErrorBoundary() as [unknown, () => void];
  useEffect(() => {
    document.title = `${page.title} · Rangefinder`;
  }, [page]);
  if (!failure) return <page.View />;
  return <Empty title="This page could not be drawn">Reload it, or go back. Nothing that was saved is affected.</Empty>;
}

function SignedIn({ me }: { me: Me }) {
  const address = useAddress();
  const page = PAGES.find(({ name }) => name === address.page) ?? PAGES[0];
  return (
    <PagesContext.Provider value={PAGES}>
      <TopBar me={me} present={page} />
      {sharedSession && <SessionBar id={sharedSession} />}
      <main>
        {me.role === "none" && !page.isPrivate ? (
          <Empty title="You are not in this workspace">
            Ask one of its admins for a join link, or <a href="./">go to your own</a>.
          </Empty>
        ) : (
          <PageView key={page.name} page={page} />
        )}
      </main>
      {isMember(me) && <DropTarget />}
    </PagesContext.Provider>
  );
}

function Entrance() {
  const { isChecked, problem } = useSignIn();
  const me = useMe();
  const invitation = secretIn(location.hash, "join");
  if (!isChecked) return null;
  if (invitation) return <Join token={invitation} />;
  return me ? <SignedIn me={me} /> : <SignIn problem={problem} />;
}

export function App() {
  useAddress();
  const result = secretIn(location.hash, "result");
  actAsGuest(result);
  return (
    <>
      {result ? <GuestView key={result} token={result} /> : <Entrance />}
      <Toasts />
    </>
  );
}
