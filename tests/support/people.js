// Other people on a test's server.
export const PASSWORD = "a long enough password";

/** The options that make a request as whoever was just given a cookie. */
export function asHolderOf(answer) {
  const [, name, value] = answer.headers.get("Set-Cookie").match(/^([^=]+)=(\w+)/);
  return { token: value, cookie: { name, value }, ...answer.body };
}

export const invite = (server, role, workspace = 1, by = undefined) =>
  server.call("POST", `invitations?workspace=${workspace}`, { role }, by);

/** Joins by an invitation, and gives the newcomer: {token, person, workspace, code}. */
export async function join(server, invitation, name) {
  const answer = await server.request(
    "POST",
    "join",
    { token: invitation.token, name, password: PASSWORD },
    { token: null },
  );
  if (answer.status !== 200) throw new Error(answer.body.error);
  return asHolderOf(answer);
}

/** A class, with its join link. */
export async function openClass(server, name) {
  const { id } = await server.call("POST", "workspaces", { name, is_class: true });
  return { id, invitation: await invite(server, "student", id) };
}
