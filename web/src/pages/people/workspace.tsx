import { Download, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Field, fieldsOf, type Fields } from "../../account/gate";
import { linkTo } from "../../core/address";
import { api, apiLink } from "../../core/api";
import { create } from "../../core/create";
import { withArticle } from "../../core/format";
import type { Me, Workspace } from "../../core/types";
import { enterWorkspace } from "../../core/workspace";
import { Dialog } from "../../ui/dialog";
import { attempt } from "../../ui/toasts";
import { Members } from "./members";

interface Question {
  title: string;
  help: string;
  label: string;
  action: string;
  answer: (fields: Fields) => Promise<unknown>;
}

const FIRST_WORKSPACE = 1;
const reopen = ({ id }: Workspace) => enterWorkspace(id, linkTo("people"));

const creating = (is_class: boolean): Question => ({
  title: is_class ? "A new class" : "A new workspace",
  help: is_class
    ? "Each student gets a private workspace, which starts with whatever is in the class’s library. You can see them all."
    : "Its people share one library, and each other’s runs.",
  label: "Name",
  action: "Create",
  answer: (fields) => create("workspaces", { ...fields, is_class }).then(reopen),
});

const RENAMING: Question = {
  title: "Rename",
  help: "Links to it go on working.",
  label: "New name",
  action: "Rename",
  answer: (fields) => api("PATCH", "workspace", fields).then(reopen),
};

const deleting = ({ name, is_class }: Workspace): Question => ({
  title: `Delete ${name}?`,
  help: `Every source and run in it is deleted${is_class ? ", with every student’s account and work" : ""}. Export it first if in doubt.`,
  label: "Type its name",
  action: "Delete for ever",
  answer: (fields) => api("DELETE", "workspace", fields).then(() => enterWorkspace(undefined)),
});

export function WorkspaceSection({ me }: { me: Me }) {
  const [question, setQuestion] = useState<Question>();
  const place = me.workspaces.find(({ id }) => id === me.workspace);
  const isAdmin = place && me.role === "admin";
  return (
    <section class="card stack">
      <div class="row">
        <h2>{place?.name ?? "No workspace"}</h2>
        <span class="muted">{place ? `You are ${withArticle(me.role)} here.` : "Ask an admin for a join link."}</span>
        {isAdmin && (
          <div class="row push">
            <button class="quiet" onClick={() => setQuestion(RENAMING)}>
              Rename
            </button>
            <a class="button quiet" href={apiLink("workspace.zip")} download>
              <Download /> Export
            </a>
            {place.id !== FIRST_WORKSPACE && (
              <button class="quiet" onClick={() => setQuestion(deleting(place))}>
                <Trash2 /> Delete
              </button>
            )}
          </div>
        )}
      </div>
      {isAdmin && <Members place={place} />}
      {me.workspaces.some(({ role }) => role === "admin") && (
        <div class="row">
          {[false, true].map((isClass) => (
            <button key={isClass} onClick={() => setQuestion(creating(isClass))}>
              <Plus /> New {isClass ? "class" : "workspace"}
            </button>
          ))}
        </div>
      )}
      {question && (
        <Dialog title={question.title} onClose={() => setQuestion(undefined)}>
          <form class="stack" onSubmit={(event) => attempt(question.answer(fieldsOf(event)))}>
            <p class="muted">{question.help}</p>
            <Field label={question.label} name="name" />
            <button class="primary">{question.action}</button>
          </form>
        </Dialog>
      )}
    </section>
  );
}
