import { LogOut } from "lucide-preact";
import { useState } from "preact/hooks";
import { Field, fieldsOf, type Fields } from "../../account/gate";
import { SecretDialog } from "../../account/secret";
import { api, useRequest } from "../../core/api";
import { create } from "../../core/create";
import { formatTime } from "../../core/format";
import type { Me } from "../../core/types";
import { enterWorkspace, me as sharedMe } from "../../core/workspace";
import { attempt, showToast } from "../../ui/toasts";

const OWNER = 1;

function ApiTokens() {
  const [made, setMade] = useState<string>();
  const { data, reload } = useRequest("tokens", undefined, made);
  const make = async (fields: Fields) => setMade((await create("tokens", fields)).token);
  return (
    <>
      <form class="row" onSubmit={(event) => attempt(make(fieldsOf(event)))}>
        <Field label="Name a token, for a script" name="name" />
        <button>Make a token</button>
      </form>
      {data?.tokens.map(({ id, name, program, created }) => (
        <div key={id} class="row">
          {name}{" "}
          <span class="muted">
            {program && `only for ${program}, `}made {formatTime(created)}
          </span>
          <button
            class="quiet"
            aria-label={`Revoke ${name}`}
            onClick={() => attempt(api("DELETE", `tokens/${id}`).then(reload))}
          >
            Revoke
          </button>
        </div>
      ))}
      {made && (
        <SecretDialog title="The new token" secret={made} onClose={() => setMade(undefined)}>
          It acts as you. Put it in RANGEFINDER_TOKEN, and use --server.
        </SecretDialog>
      )}
    </>
  );
}

/** The owner may be asked by someone whom no one admin manages. */
function ResetAnyone() {
  const [reset, setReset] = useState<{ login: string; code: string }>();
  const submit = async ({ login = "" }: Fields) =>
    setReset(await api("POST", `members/${encodeURIComponent(login.trim())}/reset`));
  return (
    <form class="row" onSubmit={(event) => attempt(submit(fieldsOf(event)))}>
      <Field label="Someone who has forgotten theirs" name="login" />
      <button>Give a new password</button>
      {reset && (
        <SecretDialog
          title={`The new password for ${reset.login}`}
          secret={reset.code}
          onClose={() => setReset(undefined)}
        >
          The old one no longer works, and nor do their tokens.
        </SecretDialog>
      )}
    </form>
  );
}

export function AccountSection({ me }: { me: Me }) {
  const change = async ({ login, old_password, password }: Fields) => {
    sharedMe.value = await api("PATCH", "me", { name: login, login, old_password, password: password || undefined });
    showToast(password ? "Saved. Your other browsers are signed out." : "Saved.");
  };
  return (
    <section class="card stack">
      <div class="row">
        <h2>{me.name}</h2>
        <button class="push" onClick={() => attempt(api("POST", "sign-out").then(() => enterWorkspace(undefined)))}>
          <LogOut /> Sign out
        </button>
      </div>
      {!me.has_password && (
        <p class="muted">Choose a name and a password to sign in from anywhere, without the printed link.</p>
      )}
      {!me.is_student && (
        <form class="row" onSubmit={(event) => attempt(change(fieldsOf(event)))}>
          <Field label="Your name" name="login" autocomplete="username" value={me.name} />
          {me.needs_old_password && (
            <Field label="Old password" name="old_password" type="password" autocomplete="current-password" />
          )}
          <Field
            label="New password"
            name="password"
            type="password"
            autocomplete="new-password"
            isOptional={me.has_password}
          />
          <button>Save</button>
        </form>
      )}
      {me.person === OWNER && <ResetAnyone />}
      {me.role !== "none" && <ApiTokens />}
    </section>
  );
}
