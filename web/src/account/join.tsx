// Opening an invitation: to a workspace, or to a class.
import { useState } from "preact/hooks";
import { api, useRequest } from "../core/api";
import { withArticle } from "../core/format";
import type { Invited, Workspace } from "../core/types";
import { enterWorkspace, useMe } from "../core/workspace";
import { Field, Gate, OtherWay, type Fields } from "./gate";

function JoinClass({ token, place }: { token: string; place: Workspace }) {
  const me = useMe();
  const [isReturning, setReturning] = useState(false);
  const [code, setCode] = useState<string>();
  const [isSomeoneElse, setSomeoneElse] = useState(false);
  const enter = () => Promise.resolve(enterWorkspace(undefined));
  const join = async (fields: Fields) => setCode((await api("POST", "join", { token, ...fields })).code);
  const comeBack = ({ name = "", code }: Fields) =>
    api("POST", "log-in", { login: `${name.trim()}@${place.id}`, password: code }).then(enter);
  if (code)
    return (
      <Gate key="code" title="Write this code down" action="I have written it down" onSubmit={enter}>
        <p class="muted">With your name, it brings your work back on any computer.</p>
        <p class="student-code">{code}</p>
      </Gate>
    );
  if (me?.workspaces.some(({ id }) => id === place.id) && !isSomeoneElse)
    return (
      <Gate
        key="known"
        title={place.name}
        action={`Go on as ${me.name}`}
        onSubmit={enter}
        after={<OtherWay onChoose={() => setSomeoneElse(true)}>I am someone else</OtherWay>}
      />
    );
  return (
    <Gate
      key={isReturning}
      title={place.name}
      action={isReturning ? "Come back" : "Join the class"}
      onSubmit={isReturning ? comeBack : join}
      after={
        <OtherWay onChoose={() => setReturning(!isReturning)}>
          {isReturning ? "I am new here" : "I have joined before"}
        </OtherWay>
      }
    >
      <Field label="Your name" name="name" />
      {isReturning && <Field label="Your code" name="code" />}
      {isReturning && <p class="muted">Lost it? Your teacher can give you a new one.</p>}
    </Gate>
  );
}

function JoinWorkspace({ token, invitation: { role, workspace } }: { token: string; invitation: Invited }) {
  const me = useMe();
  const [hasAccount, setHasAccount] = useState(false);
  const isKnown = me && !me.is_student;
  const join = async (fields: Fields) => {
    if (hasAccount) await api("POST", "log-in", { login: fields.name, password: fields.password });
    await api("POST", "join", { token, ...(!hasAccount && fields) });
    enterWorkspace(workspace.id);
  };
  const other = !isKnown && (
    <OtherWay onChoose={() => setHasAccount(!hasAccount)}>
      {hasAccount ? "I am new here" : "I have an account"}
    </OtherWay>
  );
  return (
    <Gate
      title={`Join ${workspace.name}`}
      action={isKnown ? `Join as ${me.name}` : "Join"}
      onSubmit={join}
      after={other}
    >
      <p class="muted">You are invited as {withArticle(role)}.</p>
      {!isKnown && <Field label="Your name" name="name" autocomplete="username" />}
      {!isKnown && (
        <Field
          label={hasAccount ? "Password" : "Choose a password"}
          name="password"
          type="password"
          autocomplete={hasAccount ? "current-password" : "new-password"}
        />
      )}
    </Gate>
  );
}

export function Join({ token }: { token: string }) {
  const { data, error } = useRequest("link", { token });
  const comeBack = (fields: Fields) => api("POST", "log-in", fields).then(() => enterWorkspace(undefined));
  if (error || data?.job !== undefined)
    return (
      <Gate title="This invitation is closed" action="Come back" onSubmit={comeBack}>
        <p class="muted">
          If you are new here, ask whoever sent it for another. If you have joined before, you need none.
        </p>
        <Field label="Your name" name="login" autocomplete="username" />
        <Field label="Your code or password" name="password" type="password" autocomplete="current-password" />
      </Gate>
    );
  if (!data) return null;
  return data.role === "student" ? (
    <JoinClass token={token} place={data.workspace} />
  ) : (
    <JoinWorkspace token={token} invitation={data} />
  );
}
