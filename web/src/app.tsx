import "./app.css";
import { Moon, Sun } from "lucide-preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { linkTo, useAddress } from "./core/address";
import { PagesContext, type Page } from "./core/page";
import { useIsOffline } from "./core/socket";
import { toggleTheme, useTheme } from "./core/theme";
import { DropTarget } from "./import/import";
import { PAGES } from "./pages";
import { SignIn, useSignIn } from "./sign-in";
import { sourcePartOf } from "./source/use-source";
import { Empty } from "./ui/notice";
import { Toasts } from "./ui/toasts";

function TopBar({ present }: { present: Page }) {
  const { query } = useAddress();
  const isDark = useTheme() === "dark";
  const isOffline = useIsOffline();
  return (
    <header class="top-bar">
      <a class="brand" href={linkTo(PAGES[0].name)} aria-label="Rangefinder">
        <img src="icon.svg" alt="" width="22" height="22" />
        <span>Rangefinder</span>
      </a>
      <nav aria-label="Pages">
        {PAGES.filter((page) => !page.isHidden).map((page) => (
          <a
            key={page.name}
            href={linkTo(page.name, page.sharesSource && present.sharesSource ? sourcePartOf(query) : {})}
            aria-current={page === present ? "page" : undefined}
          >
            {page.title}
          </a>
        ))}
      </nav>
      <span class="offline" role="status">
        {isOffline && "Reconnecting…"}
      </span>
      <button class="icon" onClick={toggleTheme} aria-label={isDark ? "Use the light theme" : "Use the dark theme"}>
        {isDark ? <Sun /> : <Moon />}
      </button>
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

export function App() {
  const session = useSignIn();
  const address = useAddress();
  if (session.state === "checking") return null;
  if (session.state === "out") return <SignIn problem={session.problem} onToken={session.signIn} />;
  const page = PAGES.find(({ name }) => name === address.page) ?? PAGES[0];
  return (
    <PagesContext.Provider value={PAGES}>
      <TopBar present={page} />
      <main>
        <PageView key={page.name} page={page} />
      </main>
      <DropTarget />
      <Toasts />
    </PagesContext.Provider>
  );
}
