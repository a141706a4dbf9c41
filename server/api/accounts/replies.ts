// The replies about people, workspaces and links.
import type { Done, Download, View } from "../values";
import type { JobStatus } from "../runs/replies";

export type Role = "none" | "viewer" | "member" | "admin";

export interface Workspace {
  id: number;
  name: string;
  is_class: boolean;
  /** For a student's workspace. */
  class?: number;
}

export interface OwnWorkspace extends Workspace {
  role: Role;
  /** The role as a number, from 1 for a viewer. */
  rank: number;
}

export interface Me {
  person: number;
  name: string;
  login: string | null;
  has_password: boolean;
  /** To change the login or the password. It is not needed for an hour after opening the printed link. */
  needs_old_password: boolean;
  is_student: boolean;
  workspace: number;
  role: Role;
  workspaces: OwnWorkspace[];
  /** Where others reach this server. */
  link: string;
}

export interface Member {
  id: number;
  name: string;
  role: Role | "student";
  workspace?: number;
  workspace_name?: string;
  /** How many result links they have made here. */
  links: number;
  sources: number;
  runs: number;
  active?: number;
  login?: string;
}

export interface SharedView extends View {
  mover?: string;
  person?: number;
}

export interface BegunSession {
  id: string;
  workspace: number;
  person: number;
  view: SharedView;
  updated: number;
}

export interface Session extends BegunSession {
  can_steer: boolean;
  people: Record<string, string>;
}

export interface ServerActivity {
  jobs: (JobStatus & { by: string; is_yours_to_stop: boolean })[];
  all_jobs: number;
  workers: number;
  usage: { stored: number; storage_quota: number; computed: number; compute_quota: number };
}

export interface Token {
  id: string;
  kind: string;
  person: number;
  name?: string;
  workspace?: number;
  role?: Role | "student";
  job?: string;
  /** Present if it can only serve as this program. It is empty until one has connected with it. */
  program?: string;
  created: number;
  expires?: number;
}

/** The secret is shown only once. */
export interface NewToken extends Token {
  token: string;
  link: string;
}

export interface Invited {
  role: Role | "student";
  workspace: Workspace;
}

export interface AccountReplies {
  "POST sign-in": Me;
  "POST sign-out": Done;
  "GET me": Me;
  "PATCH me": Me;
  "POST log-in": Me;
  "POST link": (Invited & { job?: never }) | { job: string; workspace?: never };
  /** Someone who joins as they are is told only where. */
  "POST join": (Me & { code?: string }) | { workspace: number; code?: never };
  "GET tokens": { tokens: Token[] };
  "POST tokens": NewToken;
  "DELETE tokens/{}": Token;
  "GET activity": ServerActivity;
  "POST workspaces": Workspace;
  "PATCH workspace": Workspace;
  "DELETE workspace": Done;
  "GET workspace.zip": Download<"application/zip">;
  "GET members": { members: Member[] };
  "PATCH members/{}": Done;
  "DELETE members/{}": Done;
  "POST members/{}/reset": { login: string; code: string };
  "GET invitations": { tokens: (Token & { role: Role | "student"; expires: number })[] };
  "POST invitations": NewToken;
  "DELETE invitations/{}": Token;
  "POST sessions": BegunSession;
  "GET sessions/{}": Session;
  "PUT sessions/{}": Done;
  "POST sessions/{}/copy": SharedView;
  "GET jobs/{}/links": { tokens: Token[] };
  "POST jobs/{}/links": NewToken;
  "DELETE jobs/{}/links": Done;
}
