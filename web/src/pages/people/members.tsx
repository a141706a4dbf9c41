// For admins: who is in the workspace, how others join, and each student's work.
import { Link, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { SecretDialog } from "../../account/secret";
import { linkTo } from "../../core/address";
import { api, usePolled, useRequest } from "../../core/api";
import { create } from "../../core/create";
import { countOf, formatTime, withArticle } from "../../core/format";
import type { Member, Workspace } from "../../core/types";
import { enterWorkspace, useMe } from "../../core/workspace";
import { Confirm } from "../../ui/dialog";
import { attempt } from "../../ui/toasts";

const ROLES = ["viewer", "member", "admin"];

interface RoleSelectProps {
  label: string;
  roles?: string[];
  value: string;
  onChange: (role: string) => void;
}

function RoleSelect({ label, roles = ROLES, value, onChange }: RoleSelectProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {roles.map((role) => (
        <option key={role}>{role}</option>
      ))}
    </select>
  );
}

/** Removing someone closes links, so they are listed again when `memberCount` changes. */
function Invitations({ place, memberCount }: { place: Workspace; memberCount: number }) {
  const [role, setRole] = useState(place.is_class ? "student" : "member");
  const [link, setLink] = useState<string>();
  const { data, reload } = useRequest("invitations", undefined, [link, memberCount]);
  const invite = async () => setLink((await create("invitations", { role })).link);
  return (
    <>
      <div class="row">
        <button class="primary" onClick={() => attempt(invite())}>
          <Link /> Make a join link
        </button>
        <span class="inline-field">
          to join as
          <RoleSelect
            label="The role of those who join"
            roles={place.is_class ? ["student", ...ROLES] : ROLES}
            value={role}
            onChange={setRole}
          />
        </span>
      </div>
      {data?.tokens.map(({ id, role, expires }) => (
        <div key={id} class="row muted">
          A link for {role}s is open until {formatTime(expires)}.
          <button class="quiet" onClick={() => attempt(api("DELETE", `invitations/${id}`).then(reload))}>
            Close it
          </button>
        </div>
      ))}
      {link && (
        <SecretDialog title="The join link" secret={link} onClose={() => setLink(undefined)}>
          Anyone who has it can join {place.name} as {withArticle(role)}.
        </SecretDialog>
      )}
    </>
  );
}

interface LoweringProps {
  member: Member;
  /** None to remove them. */
  role?: string;
  onDone: () => void;
  onClose: () => void;
}

/** Says what ends with a person's access, before it does. */
function ConfirmLowering({
  member: { id, name, links, workspace, workspace_name },
  role,
  onDone,
  onClose,
}: LoweringProps) {
  const [keep_links, setKeepsLinks] = useState(true);
  const lower = () =>
    workspace
      ? api("DELETE", `workspace?workspace=${workspace}`, { name: workspace_name })
      : api(role ? "PATCH" : "DELETE", `members/${id}`, { role, keep_links });
  const removal = workspace
    ? "Their account and all their work are deleted. While the class link is open they can join afresh."
    : "They lose access at once, and what they made stays. Open join links are closed, so that they cannot come back by one. Students who have joined are not affected.";
  return (
    <Confirm
      title={role ? `Make ${name} a ${role}?` : `Remove ${name}?`}
      action={role ? "Change the role" : "Remove"}
      onConfirm={() => attempt(lower().then(onDone))}
      onClose={onClose}
    >
      {!role && removal}
      {links > 0 && workspace && ` Their ${countOf(links, "result link")} will stop working.`}
      {links > 0 && !workspace && (
        <label class="inline-field choice">
          <input type="checkbox" checked={keep_links} onChange={() => setKeepsLinks(!keep_links)} />
          Keep their {countOf(links, "result link")} working, as mine
        </label>
      )}
    </Confirm>
  );
}

interface RowProps {
  member: Member;
  isClass: boolean;
  isLastAdmin: boolean;
  onChange: () => void;
}

function MemberRow({ member, isClass, isLastAdmin, onChange }: RowProps) {
  const { id, name, workspace } = member;
  const [code, setCode] = useState<string>();
  const [lowering, setLowering] = useState<{ role?: string }>();
  const secret = workspace ? "code" : "password";
  const isOneself = id === useMe()?.person;
  const reset = async () => setCode((await create(`members/${id}/reset`)).code);
  const changeRole = (role: string) =>
    role === "viewer" && member.links > 0
      ? setLowering({ role })
      : attempt(api("PATCH", `members/${id}`, { role }).finally(onChange));
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        {workspace ? "student" : <RoleSelect label={`The role of ${name}`} value={member.role} onChange={changeRole} />}
      </td>
      {isClass &&
        [member.sources, member.runs, member.active ? formatTime(member.active) : "–"].map((fact, column) => (
          <td key={column}>{workspace && fact}</td>
        ))}
      <td>
        {workspace && (
          <button
            class="quiet"
            aria-label={`See work of ${name}`}
            onClick={() => enterWorkspace(workspace, linkTo("library"))}
          >
            See work
          </button>
        )}
        {!isOneself && (
          <button class="quiet" aria-label={`New ${secret} for ${name}`} onClick={() => attempt(reset())}>
            New {secret}
          </button>
        )}
        <button
          class="icon"
          title={isLastAdmin ? "A workspace needs an admin" : "Remove"}
          disabled={isLastAdmin}
          aria-label={`Remove ${name}`}
          onClick={() => setLowering({})}
        >
          <Trash2 />
        </button>
        {code && (
          <SecretDialog title={`The new ${secret} for ${name}`} secret={code} onClose={() => setCode(undefined)}>
            The old one no longer works.
          </SecretDialog>
        )}
        {lowering && (
          <ConfirmLowering member={member} {...lowering} onDone={onChange} onClose={() => setLowering(undefined)} />
        )}
      </td>
    </tr>
  );
}

export function Members({ place }: { place: Workspace }) {
  // Students' work changes the counts all the time, and nothing announces that.
  const { data, reload } = usePolled("members");
  const members = data?.members ?? [];
  const admins = members.filter(({ role }) => role === "admin");
  const columns = ["Name", "Role", ...(place.is_class ? ["Sources", "Runs", "Last saved"] : [])];
  return (
    <>
      <div class="scrolls">
        <table class="data">
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {members.map((member) => (
              <MemberRow
                key={member.id}
                member={member}
                isClass={place.is_class}
                isLastAdmin={admins.length === 1 && member === admins[0]}
                onChange={reload}
              />
            ))}
          </tbody>
        </table>
      </div>
      {!place.class && <Invitations place={place} memberCount={members.length} />}
    </>
  );
}
