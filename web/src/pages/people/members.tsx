// For admins: who is in the workspace, how others join, and each student's work.
import { Link, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { SecretDialog } from "../../account/secret";
import { linkTo } from "../../core/address";
import { api, useRequest } from "../../core/api";
import { formatTime, withArticle } from "../../core/format";
import { useLive } from "../../core/socket";
import type { Member, Workspace } from "../../core/types";
import { enterWorkspace } from "../../core/workspace";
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

function Invitations({ place }: { place: Workspace }) {
  const [role, setRole] = useState(place.is_class ? "student" : "member");
  const [link, setLink] = useState<string>();
  const { data, reload } = useRequest("invitations", undefined, link);
  const invite = async () => setLink((await api("POST", "invitations", { role })).link);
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

function MemberRow({ member, isClass }: { member: Member; isClass: boolean }) {
  const { id, name, workspace } = member;
  const [code, setCode] = useState<string>();
  const [isRemoving, setRemoving] = useState(false);
  const reset = async () => setCode((await api("POST", `members/${id}/reset`)).code);
  const remove = () =>
    attempt(workspace ? api("DELETE", `workspace?workspace=${workspace}`, { name }) : api("DELETE", `members/${id}`));
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        {workspace ? (
          "student"
        ) : (
          <RoleSelect
            label={`The role of ${name}`}
            value={member.role}
            onChange={(role) => attempt(api("PATCH", `members/${id}`, { role }))}
          />
        )}
      </td>
      {isClass &&
        [member.sources, member.runs, member.active ? formatTime(member.active) : "–"].map((fact, column) => (
          <td key={column}>{workspace && fact}</td>
        ))}
      <td>
        {workspace && (
          <>
            <button
              class="quiet"
              aria-label={`See work of ${name}`}
              onClick={() => enterWorkspace(workspace, linkTo("library"))}
            >
              See work
            </button>
            <button class="quiet" aria-label={`New code for ${name}`} onClick={() => attempt(reset())}>
              New code
            </button>
          </>
        )}
        <button class="icon" title="Remove" aria-label={`Remove ${name}`} onClick={() => setRemoving(true)}>
          <Trash2 />
        </button>
        {code && (
          <SecretDialog title={`The new code for ${name}`} secret={code} onClose={() => setCode(undefined)}>
            The old one no longer works.
          </SecretDialog>
        )}
        {isRemoving && (
          <Confirm title={`Remove ${name}?`} action="Remove" onConfirm={remove} onClose={() => setRemoving(false)}>
            {workspace
              ? "Their account and all their work are deleted."
              : "They lose access at once. What they made stays."}
          </Confirm>
        )}
      </td>
    </tr>
  );
}

export function Members({ place }: { place: Workspace }) {
  const members = useLive("members").data?.members ?? [];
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
              <MemberRow key={member.id} member={member} isClass={place.is_class} />
            ))}
          </tbody>
        </table>
      </div>
      {!place.class && <Invitations place={place} />}
    </>
  );
}
