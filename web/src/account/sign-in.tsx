import { useEffect, useState } from "preact/hooks";
import { replaceAddress } from "../core/address";
import { api, ApiError, messageOf, SIGNED_OUT_EVENT } from "../core/api";
import type { Me } from "../core/types";
import { me, owner } from "../core/workspace";
import { Field, Gate, OtherWay, type Fields } from "./gate";

/** A link's secret is after the #, so that it reaches no log: #token=, #join= or #result=. */
export function secretIn(link: string, kind: string): string | undefined {
  const secret = link.split(`#${kind}=`)[1];
  return secret && decodeURIComponent(secret);
}

/** The printed link's token is traded for a cookie, and leaves the address. */
async function findOutWho(): Promise<Me> {
  const token = secretIn(location.hash, "token");
  if (!token) return api("GET", "me");
  replaceAddress("#/");
  // A link from an earlier start is no reason to turn away a browser that is still signed in.
  return api("POST", "sign-in", undefined, { token }).catch((refusal: Error) =>
    api("GET", "me").catch(() => Promise.reject(new Error(refusal.message))),
  );
}

/** Gives whether the check has ended, and what went wrong if that is worth saying. */
export function useSignIn(): { isChecked: boolean; problem?: string } {
  const [state, setState] = useState<ReturnType<typeof useSignIn>>({ isChecked: false });
  useEffect(() => {
    const check = () =>
      findOutWho().then(
        (found) => {
          me.value = found;
          setState({ isChecked: true });
        },
        (error: unknown) =>
          setState({
            isChecked: true,
            problem: error instanceof ApiError && error.status === 401 ? undefined : messageOf(error),
          }),
      );
    const onNewAddress = () => void (secretIn(location.hash, "token") && check());
    const onSignedOut = () => (me.value = undefined);
    void check();
    addEventListener("hashchange", onNewAddress);
    addEventListener(SIGNED_OUT_EVENT, onSignedOut);
    return () => {
      removeEventListener("hashchange", onNewAddress);
      removeEventListener(SIGNED_OUT_EVENT, onSignedOut);
    };
  }, []);
  return state;
}

export function SignIn({ problem }: { problem?: string }) {
  const [usesLink, setUsesLink] = useState(false);
  const withLink = async ({ link = "" }: Fields) => {
    me.value = await api("POST", "sign-in", undefined, { token: secretIn(link.trim(), "token") ?? link.trim() });
  };
  const withPassword = async (fields: Fields) => (me.value = await api("POST", "log-in", fields));
  const other = (
    <OtherWay onChoose={() => setUsesLink(!usesLink)}>
      {usesLink ? "I have a name and password" : "I started this server"}
    </OtherWay>
  );
  return usesLink ? (
    <Gate key="link" title="Rangefinder" action="Sign in" onSubmit={withLink} after={other}>
      <p class="muted">Open the link that the server printed as it started, or paste it here.</p>
      <Field label="Link or token" name="link" type="password" />
    </Gate>
  ) : (
    <Gate
      key="password"
      title={owner.person ? "You are signed out" : "Rangefinder"}
      action="Sign in"
      problem={problem}
      onSubmit={withPassword}
      after={other}
    >
      <p class="muted">In a class? Give the name that you joined with, and your code.</p>
      <Field label="Name" name="login" autocomplete="username" />
      <Field label="Password or code" name="password" type="password" autocomplete="current-password" />
    </Gate>
  );
}
