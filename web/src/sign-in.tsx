import { useCallback, useEffect, useState } from "preact/hooks";
import { replaceAddress } from "./core/address";
import { api, ApiError, messageOf, SIGNED_OUT_EVENT } from "./core/api";
import { Notice } from "./ui/notice";

interface Session {
  state: "checking" | "in" | "out";
  problem?: string;
}

const TOKEN_PREFIX = "#token=";

/** The link's token is after the #, so that it reaches no log. It is traded for a cookie and leaves the address. */
function takeTokenFromAddress(): string | undefined {
  if (!location.hash.startsWith(TOKEN_PREFIX)) return undefined;
  const token = decodeURIComponent(location.hash.slice(TOKEN_PREFIX.length));
  replaceAddress("#/");
  return token;
}

export function useSignIn(): Session & { signIn: (token: string) => void } {
  const [session, setSession] = useState<Session>({ state: "checking" });
  const signIn = useCallback((token?: string) => {
    const asked = token ? api("POST", "sign-in", undefined, { token }) : api("GET", "me");
    asked.then(
      () => setSession({ state: "in" }),
      (error: unknown) => {
        const isExpected = !token && error instanceof ApiError && error.status === 401;
        const refused = () => setSession({ state: "out", problem: isExpected ? undefined : messageOf(error) });
        // A link from an earlier start is no reason to turn away a browser that is still signed in.
        if (token) api("GET", "me").then(() => setSession({ state: "in" }), refused);
        else refused();
      },
    );
  }, []);
  useEffect(() => {
    const onNewAddress = () => {
      const token = takeTokenFromAddress();
      if (token) signIn(token);
    };
    const onSignedOut = () => setSession((last) => (last.state === "in" ? { state: "out" } : last));
    signIn(takeTokenFromAddress());
    addEventListener("hashchange", onNewAddress);
    addEventListener(SIGNED_OUT_EVENT, onSignedOut);
    return () => {
      removeEventListener("hashchange", onNewAddress);
      removeEventListener(SIGNED_OUT_EVENT, onSignedOut);
    };
  }, [signIn]);
  return { ...session, signIn };
}

export function SignIn({ problem, onToken }: { problem?: string; onToken: (token: string) => void }) {
  const [typed, setTyped] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    const [token = "", inLink] = typed.trim().split(TOKEN_PREFIX);
    onToken(inLink === undefined ? token : decodeURIComponent(inLink));
  };
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Rangefinder</h1>
        <p class="muted">Open the link that the server printed as it started, or paste it here.</p>
        <label class="field">
          Link or token
          <input type="password" required value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        </label>
        {problem && <Notice tone="error">{problem}</Notice>}
        <button class="primary">Sign in</button>
      </form>
    </main>
  );
}
